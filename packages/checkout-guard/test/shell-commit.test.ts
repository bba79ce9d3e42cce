import { cleanEnv, tmpRepo } from "@handrail/testkit";
import { expect, test } from "vitest";
import { wouldCommit } from "../src/index.js";

const repo = tmpRepo({ "app/a.txt": "a\n", "release.sh": "git commit -am release\n" });
const other = tmpRepo();
repo.git("config", "alias.ci", "commit");
repo.git("config", "alias.save", "!git add -A && git ci -m save");
repo.git("worktree", "add", "-q", "task");

test.each([
  ["git commit -m x", true],
  ["git commit -m --dry-run", true],
  ["cd .. && git add -A && git commit --amend", true],
  ["timeout 5 env A=1 git save", true],
  ["cd ..; sh release.sh", true],
  ['cd "$(pick)" && git commit', true],
  ["echo 'oops; git commit", true],
  [`cd ${other.dir} && git -C ${repo.dir} ci`, true],
  [`cd ${other.dir} && git --git-dir=${repo.dir}/.git commit`, true],
  [`cd ${other.dir} && git commit -m x`, false],
  ["git -C ../task commit -m x", false],
  ["git init -q scratch && cd scratch && git commit -m x", false],
  ["git commit --dry-run; git commit -h", false],
  ["echo git commit; git log --grep commit; git reset --hard", false],
])("%s: commits in the checkout is %s", async (command, expected) => {
  const cwd = repo.path("app");
  expect(await wouldCommit(command, { cwd, checkout: cwd, env: cleanEnv() })).toBe(expected);
});
