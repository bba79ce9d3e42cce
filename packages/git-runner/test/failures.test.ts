import { gitShim, isAlive, startProgram, tmpRepo, tmpWorkspace, waitFor } from "@handrail/testkit";
import { expect, test } from "vitest";
import { GitError, isGitRepo, SpawnGitRunner } from "../src/index.js";

const HANG = ["-c", "alias.hang=!echo $$ > pid.tmp; mv pid.tmp pid; exec sleep 100", "hang"];

test("git is missing", async () => {
  const env = { PATH: tmpWorkspace() };

  await expect(isGitRepo(tmpRepo().dir, { env })).rejects.toMatchObject({ code: "GIT_MISSING" });
});

test("the folder is no repository, in any language", async () => {
  const env = { ...process.env, LANGUAGE: "de", LC_ALL: "C.UTF-8" };

  await expect(new SpawnGitRunner(tmpWorkspace(), { env }).status()).rejects.toMatchObject({
    code: "NOT_A_REPOSITORY",
  });
});

test("another user's repository is an error with git's advice, not a plain folder", async () => {
  const env = { GIT_TEST_ASSUME_DIFFERENT_OWNER: "1" };

  await expect(isGitRepo(tmpRepo().dir, { env })).rejects.toMatchObject({
    code: "DUBIOUS_OWNERSHIP",
    message: expect.stringContaining("safe.directory"),
  });
});

test.each([
  ["index.lock", ["add", "-A"]],
  ["refs/heads/main.lock", ["commit", "--allow-empty", "-m", "x"]],
  ["config.lock", ["config", "a.b", "c"]],
])("someone else's %s is named and left in place", async (lock, args) => {
  const repo = tmpRepo({ a: "" });
  repo.write({ [`.git/${lock}`]: "theirs" });
  const git = new SpawnGitRunner(repo.dir);

  await expect(git.run(args)).rejects.toMatchObject({ code: "LOCK_HELD" });

  expect(await git.status()).toEqual([]);
  expect(repo.read(`.git/${lock}`)).toBe("theirs");
});

test("the deadline passes", async () => {
  const git = new SpawnGitRunner(tmpRepo().dir, { timeoutMs: 100 });

  await expect(git.run(HANG)).rejects.toMatchObject({ code: "TIMEOUT", exitCode: null });
});

test("an abort ends git and what it started", async () => {
  const repo = tmpRepo();
  const controller = new AbortController();
  const call = new SpawnGitRunner(repo.dir).run(HANG, { signal: controller.signal });
  await waitFor("the alias to start", () => repo.exists("pid"));

  controller.abort("enough");

  await expect(call).rejects.toMatchObject({ code: "ABORTED", cause: "enough" });
  expect(isAlive(Number(repo.read("pid")))).toBe(false);
});

test("an aborted signal, a bad argument and an empty list start no git", async () => {
  const shim = gitShim();
  const git = new SpawnGitRunner(tmpRepo().dir, { env: { PATH: shim.PATH } });

  await expect(git.run(["status"], { signal: AbortSignal.abort() })).rejects.toMatchObject({
    code: "ABORTED",
  });
  await expect(git.run("status" as never)).rejects.toThrow(TypeError);
  await expect(git.run(["a\0b"])).rejects.toThrow(TypeError);
  await expect(git.run(["status"], { timeoutMs: 2 ** 31 })).rejects.toThrow(RangeError);
  await expect(git.status({ paths: "a" as never })).rejects.toThrow(TypeError);
  await git.status({ paths: [] });

  expect(shim.calls()).toEqual([]);
});

test("output is whole or an error, and endless output ends the call", async () => {
  const git = new SpawnGitRunner(tmpRepo({ a: "x".repeat(1000) }).dir);
  const tooLarge = { code: "OUTPUT_TOO_LARGE" };

  expect((await git.run(["show", ":a"], { maxOutputBytes: 1000 })).stdout).toHaveLength(1000);
  await expect(git.run(["show", ":a"], { maxOutputBytes: 999 })).rejects.toMatchObject(tooLarge);
  await expect(git.run(["-c", "alias.y=!yes", "y"], { maxOutputBytes: 999 })).rejects.toMatchObject(tooLarge);
});

test("an exit code is an answer only where it is allowed", async () => {
  const git = new SpawnGitRunner(tmpRepo().dir);

  await expect(git.run(["config", "no.such"])).rejects.toBeInstanceOf(GitError);
  expect(await git.run(["config", "no.such"], { allowExitCodes: [1] })).toMatchObject({ exitCode: 1 });
});

test("with onParentDeath: finish, a commit lands although the caller is killed", async () => {
  const repo = tmpRepo({ a: "" });
  const hook = "touch started; for i in $(seq 1000); do [ -e go ] && exit 0; sleep 0.1; done";
  repo.write({ ".git/hooks/pre-commit": `#!/bin/sh\n${hook}\n` });
  repo.sh("chmod +x .git/hooks/pre-commit");
  const caller = `
    import { SpawnGitRunner } from ${JSON.stringify(new URL("../dist/index.js", import.meta.url))};
    await new SpawnGitRunner(".").run(["commit", "-qm", "Late", "--allow-empty"], { onParentDeath: "finish" });`;
  const { child, finished } = startProgram(process.execPath, ["--input-type=module", "-e", caller], {
    cwd: repo.dir,
  });
  await waitFor("the hook to start", () => repo.exists("started"));

  child.kill("SIGKILL");
  await finished;
  repo.write({ go: "" });

  await waitFor("the commit", () => repo.git("log", "-1", "--format=%s") === "Late\n");
});
