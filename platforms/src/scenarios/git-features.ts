import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { delimiter } from "node:path";
import type { Repo } from "@handrail/testkit";
import { assertStatus, checkout, guardOf, type Scenarios } from "./scene.js";

/** Tries to commit a file of the agent's in a repository with one hook. */
async function commitWithHook(name: string, script: string, message = "x") {
  const repo = checkout();
  mkdirSync(repo.path(".git/hooks"), { recursive: true });
  writeFileSync(repo.path(".git/hooks", name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  // Git for Windows adds its shell to PATH by itself. The git that runs under Wine is plain git.
  if (process.env.PLATFORM_WINE) process.env.PATH += `${delimiter}C:\\Git\\usr\\bin`;
  const guard = guardOf(repo);
  await guard.track(() => repo.write({ "b.txt": "agent\n" }));
  return guard.commit(message);
}

/** Stops a git command at a conflict, resolves that, and asserts that the agent cannot commit before it goes on. */
async function assertNoCommitDuring(stop: (repo: Repo) => void): Promise<void> {
  const repo = checkout({ a: "0\n" });
  repo.commit("One", { a: "1\n" });
  repo.git("branch", "one");
  const head = repo.commit("Two", { a: "2\n" });
  assert.throws(() => stop(repo));
  repo.write({ a: "resolved\n" });
  repo.git("add", "a");
  const guard = guardOf(repo);
  await guard.track(() => repo.write({ b: "agent\n" }));
  assertStatus(await guard.commit("x"), "refused");
  assert.equal(repo.head(), head);
}

// commitlint --edit reads this file, and not the one that its hook is given.
const COMMITLINT = 'read -r subject < .git/COMMIT_EDITMSG; [ "$subject" != bad ]';

/** For every system: git's hooks, cherry-picks and stash. */
export const gitFeatures: Scenarios = {
  async "a hook that agrees lets the commit in"() {
    assertStatus(await commitWithHook("pre-commit", "exit 0"), "committed");
  },
  async "a hook that refuses is quoted"() {
    const result = await commitWithHook("pre-commit", "echo no thanks; exit 1");
    assertStatus(result, "refused");
    assert.match(result.reason, /no thanks/);
  },
  async "a hook that reads COMMIT_EDITMSG sees the new message"() {
    assertStatus(await commitWithHook("commit-msg", COMMITLINT, "good"), "committed");
    assertStatus(await commitWithHook("commit-msg", COMMITLINT, "bad"), "refused");
  },
  "nothing is committed in the middle of a cherry-pick": () =>
    assertNoCommitDuring((repo) => repo.git("cherry-pick", "one")),
  "nothing is committed in the middle of a revert": () =>
    assertNoCommitDuring((repo) => repo.git("revert", "one")),
  async "the person's stashed line stays theirs when a step brings it back"() {
    const repo = checkout();
    repo.write({ "README.md": "hi\nmine\n" });
    repo.git("stash", "-q");
    const guard = guardOf(repo);
    await guard.track(() => {
      repo.git("stash", "pop", "-q");
      repo.write({ b: "agent\n" });
    });
    assertStatus(await guard.commit("x"), "committed");
    assert.deepEqual(repo.status(), [" M README.md"]);
  },
};
