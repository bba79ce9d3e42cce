import { rmSync } from "node:fs";
import { tmpWorkspace } from "@handrail/testkit";
import { expect, test } from "vitest";
import { dirtyRepo, handrail, handrailJson, onTerminal } from "./handrail.js";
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

  expect(await onTerminal(repo.dir, command.split(" ")).finished).toMatchObject({
    exitCode: 2,
    stdout: expect.stringContaining(`There is no file or folder ${repo.path("secrte.txt")}`),
  });
  expect([repo.head(), repo.status()]).toEqual(before);
});

test("a script may exclude a file that is not there, as in the first release", async () => {
  const repo = dirtyRepo();
  await agentIn(repo).turn("Work", { "work.txt": "work\n" });

  const result = await handrailJson(repo.dir, "commit", "-m", "Work", "--exclude", ".env");

  expect(result).toMatchObject({ status: "committed", paths: ["work.txt"] });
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
  const args = ["commit", "-m", "Work", "--yes", "--exclude", "notes.txt", "--exclude", "sub"];
  expect(await onTerminal(repo.dir, args).finished).toMatchObject({ exitCode: 0 });
  expect(repo.git("show", "--format=", "--name-only")).toBe("work.txt\n");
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
