import { rmSync } from "node:fs";
import { tmpWorkspace } from "@handrail/testkit";
import { expect, test } from "vitest";
import { dirtyRepo, handrail, handrailJson } from "./handrail.js";
import { agentIn } from "./recorded-agent.js";

test.each([
  "diff secrte.txt",
  "commit -m Work --exclude secrte.txt",
  "commit -m Work --everything --exclude secrte.txt",
  "undo --exclude secrte.txt",
])("`%s` names the path, and changes nothing", async (command) => {
  const repo = dirtyRepo();
  await agentIn(repo).turn("Work", { "secret.txt": "key\n", "work.txt": "work\n" });
  const before = [repo.head(), repo.status()];

  expect(await handrail(repo.dir, command.split(" "))).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(`There is no file or folder ${repo.path("secrte.txt")}`),
  });
  expect([repo.head(), repo.status()]).toEqual(before);
});

test("a file or folder that was deleted, by the agent or the person, is no typo", async () => {
  const repo = dirtyRepo();
  const { guard } = agentIn(repo);
  await guard.track(() => {
    rmSync(repo.path("notes.txt"));
    repo.write({ "work.txt": "work\n" });
  });
  rmSync(repo.path("sub"), { recursive: true });

  expect(await handrailJson(repo.dir, "diff", "notes.txt", "sub")).toMatchObject({ patch: "" });
  expect(
    await handrailJson(repo.dir, "commit", "-m", "Work", "--exclude", "notes.txt", "--exclude", "sub"),
  ).toMatchObject({ status: "committed", paths: ["work.txt"] });
});

test.each([
  ["status --json", 2, "is not in a git checkout"],
  ["undo --turn x --json", 2, "Give a whole number"],
  ["commit --json", 2, "required option"],
  ["logs --json 1234", 2, "There is no run"],
  ["check --json --cwd missing ls", 2, "cannot be opened"],
  ["saved --json --typo", 2, "Unknown option"],
  ["install claude --json --file .", 1, "is not a regular file"],
])("`%s` prints its error as JSON too", async (command, exitCode, text) => {
  const result = await handrail(tmpWorkspace(), command.split(" "));

  expect(result).toMatchObject({ exitCode, stderr: expect.stringContaining(text) });
  expect(JSON.parse(result.stdout)).toEqual({ status: "failed", error: expect.stringContaining(text) });
});

test("the --json of a command that we run is not ours", async () => {
  const args = ["bg", "--pool", "fast", "echo", "--json"];

  expect(await handrail(tmpWorkspace(), args)).toMatchObject({ exitCode: 2, stdout: "" });
});
