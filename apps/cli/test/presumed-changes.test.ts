import { waitFor } from "@handrail/testkit";
import { expect, test } from "vitest";
import { BIN, dirtyRepo, handrail, handrailJson, onTerminal, PERSONS_WORK } from "./handrail.js";
import { agentIn } from "./recorded-agent.js";

const IN_ITS_SHELL = { env: { CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: "agent" } };

async function afterASlowScript() {
  const repo = dirtyRepo();
  await agentIn(repo).slowScript({ "made.txt": "by the script\n", "saved.txt": "by the person\n" });
  return repo;
}

test("a person on a terminal is shown the files and the command, and asked", async () => {
  const repo = await afterASlowScript();
  const answer = async (args: string[], typed: string) => {
    const { child, output, finished } = onTerminal(repo.dir, args);
    await waitFor("the question", () => /saved\.txt.*\.\/generate.*\[y\/N\]/s.test(output.stdout));
    child.stdin.write(typed);
    return (await finished).exitCode;
  };

  expect(await answer(["undo"], "n\n")).toBe(1);
  expect(await answer(["undo"], "\x03")).toBe(130);
  expect(await answer(["commit", "-m", "x"], "\n")).toBe(1);
  expect(repo.status()).toContain("?? saved.txt");
  expect(await answer(["commit", "-m", "x"], "y\n")).toBe(0);
  expect(repo.status()).toEqual(PERSONS_WORK);
});

test("a script goes on, and the files are named", async () => {
  const repo = await afterASlowScript();

  expect(await handrail(repo.dir, ["commit", "-m", "x"])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining("saved.txt  (during: ./generate)"),
  });
});

test("beside presumed changes, a script still needs --yes for what exec recorded", async () => {
  const repo = await afterASlowScript();
  await handrail(repo.dir, ["exec", "--", "touch", "wrapped.txt"]);

  expect(await handrail(repo.dir, ["commit", "--all", "-m", "x"])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/wrapped\.txt.*--yes/s),
  });
});

test("a model is refused, also with --yes, until it has claimed or excluded each file", async () => {
  const repo = await afterASlowScript();
  const inShell = (...args: string[]) => handrail(repo.dir, args, IN_ITS_SHELL);
  const refusal = { exitCode: 1, stdout: expect.stringMatching(/saved\.txt.*\.\/generate.*handrail claim/s) };

  expect(await inShell("undo", "--yes")).toMatchObject(refusal);
  await inShell("claim", "made.txt", "notes.txt");
  expect(await inShell("commit", "--yes", "-m", "x")).toMatchObject(refusal);
  await inShell("undo", "--exclude", "saved.txt");
  expect(repo.status()).toEqual([...PERSONS_WORK, "?? saved.txt"]);
  await inShell("redo");
  await inShell("commit", "-m", "x", "--exclude", "saved.txt");

  expect(repo.git("show", "--format=", "--name-only")).toBe("made.txt\n");
});

test("in an agent's shell, commit takes that agent's record and never another's", async () => {
  const repo = dirtyRepo();
  await agentIn(repo, "other").turn("Other", { "other.txt": "\n" });
  const commit = async () =>
    JSON.parse((await handrail(repo.dir, ["commit", "--json", "-m", "x"], IN_ITS_SHELL)).stdout);
  expect(await commit()).toMatchObject({ status: "nothing" });

  await agentIn(repo).turn("Own", { "own.txt": "\n" });
  await agentIn(repo, "other").turn("Other again", { "later.txt": "\n" });
  expect(await commit()).toMatchObject({ id: "agent", paths: ["own.txt"] });

  const script = `touch wrapped.txt; "${process.execPath}" "${BIN}" commit --yes -m x`;
  await handrail(repo.dir, [
    "exec",
    "--",
    "env",
    "CLAUDECODE=1",
    "CLAUDE_CODE_SESSION_ID=new",
    "sh",
    "-c",
    script,
  ]);
  expect(repo.git("show", "--format=", "--name-only")).toBe("wrapped.txt\n");
  expect(await handrailJson(repo.dir, "diff", "--id", "other")).toMatchObject({
    paths: ["later.txt", "other.txt"],
  });
});
