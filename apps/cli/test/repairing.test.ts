import { readFileSync } from "node:fs";
import type { RepairLoopResult } from "@handrail/repair-launcher";
import { isAlive, Repo, tmpWorkspace, waitFor } from "@handrail/testkit";
import { expect, test } from "vitest";
import { dirtyRepo, handrail, handrailJson, onTerminal, PERSONS_WORK, pathWith } from "./handrail.js";

const GATE = ["--gate", "test -e fixed || { echo fixed is missing; exit 1; }"];
const using = (script: string) => ["--", "sh", "-c", script];

test("a repair that turns the gate green exits 0, shows progress, and can be committed", async () => {
  const repo = dirtyRepo();

  const result = await handrail(repo.dir, [
    "repair",
    ...GATE,
    ...using("grep -q 'is missing' && touch fixed"),
  ]);

  expect(result).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("repaired") });
  expect(result.stderr).toMatch(/Protected.*Gate: failed.*Repair 1 of 3.*Gate: passed/s);
  expect(await handrailJson(repo.dir, "commit", "-y", "-m", "Fix")).toMatchObject({
    id: "repair",
    paths: ["fixed"],
  });
  expect(repo.status()).toEqual(PERSONS_WORK);
});

test("a repair that exits 0 and fixes nothing is a failure, with the gate's output", async () => {
  const { exitCode, stdout } = await handrail(dirtyRepo().dir, [
    "repair",
    ...GATE,
    "--max-attempts",
    "1",
    "true",
  ]);

  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/fixed is missing.*receipt\.json.*exhausted/s);
});

test("--agent runs that agent's preset, outside a repository too", async () => {
  const folder = new Repo(tmpWorkspace());
  const env = { PATH: pathWith("claude", 'echo "$@" > fixed') };

  expect(await handrail(folder.dir, ["repair", ...GATE, "--agent", "claude"], { env })).toMatchObject({
    exitCode: 0,
  });
  expect(folder.read("fixed")).toContain("--permission-mode acceptEdits");
});

test.each([
  [[], "a.test.js", "tampered"],
  [["--protect-files", "sub/**"], "sub/lib.txt", "tampered"],
  [["--no-default-protection"], "a.test.js", "repaired"],
])("with %j, a change to %s ends as %s", async (flags, path, status) => {
  const repo = dirtyRepo();
  repo.write({ "a.test.js": "" });

  const args = [...GATE, ...flags, ...using(`touch fixed; echo x > ${path}`)];

  expect(await handrailJson(repo.dir, "repair", ...args)).toMatchObject({ status });
});

test("an attempt is launched again from its receipt, and the gate still decides", async () => {
  const repo = dirtyRepo();
  const first = await handrailJson<RepairLoopResult>(
    repo.dir,
    "repair",
    ...GATE,
    ...using("test -e key && cat > fixed"),
  );
  const again = ["repair", ...GATE, "--from-receipt", first.attempts[0]?.receiptPath ?? ""];

  expect(await handrail(repo.dir, again)).toMatchObject({ exitCode: 1 });
  repo.write({ key: "" });
  expect(await handrail(repo.dir, again)).toMatchObject({ exitCode: 0 });
  expect(repo.read("fixed")).toContain("fixed is missing");
});

test("--repair-timeout bounds a repair", async () => {
  const args = [...GATE, "--repair-timeout", "100ms", ...using("sleep 100")];

  expect(await handrailJson(tmpWorkspace(), "repair", ...args)).toMatchObject({
    attempts: [{ status: "timeout" }],
  });
});

test("Ctrl-C ends the repair and all that it started", async () => {
  const [repo, outside] = [dirtyRepo(), new Repo(tmpWorkspace())];
  const script = `cd "${outside.dir}"; setsid sleep 100 & echo $! > tmp; mv tmp pid; wait`;
  const { child, finished } = onTerminal(repo.dir, ["repair", ...GATE, ...using(script)]);
  await waitFor("the repair", () => outside.exists("pid"));

  child.stdin.write("\x03");

  expect((await finished).exitCode).toBe(130);
  expect(isAlive(Number(outside.read("pid")))).toBe(false);
});

test("each receipt holds its own attempt's diff, without the person's edits", async () => {
  const repo = dirtyRepo();
  const script = "if [ -e tried ]; then echo second > fixed; else echo first > tried; fi";

  const { stdout } = await handrail(repo.dir, ["repair", "--json", ...GATE, ...using(script)]);

  const { attempts }: RepairLoopResult = JSON.parse(stdout);
  const added = attempts.map(({ diffPath = "" }) => readFileSync(diffPath, "utf8").match(/^\+\w.*/gm));
  expect(added).toEqual([["+first"], ["+second"]]);
});
