import { cleanEnv, tmpRepo } from "@handrail/testkit";
import { expect, test } from "vitest";
import { checkCommand } from "../src/index.js";

const repo = tmpRepo({ "a.txt": "a\n" });
repo.git("worktree", "add", "-q", "task");
const [main, task] = [repo.dir, repo.path("task")];

async function blocks(command: string, cwd: string, root: string): Promise<boolean> {
  return (await checkCommand(command, { cwd, protectedRoots: [root], env: cleanEnv() })).blocked;
}

test.each([
  [`GIT_INDEX_FILE=${main}/.git/index git reset --hard`, task, main, true],
  [`export GIT_INDEX_FILE=${main}/.git/index; git add -A`, task, main, true],
  ["GIT_INDEX_FILE=../.git/index git read-tree HEAD", task, main, true],
  [`GIT_INDEX_FILE=${main}/.git/worktrees/task/index git reset`, main, task, true],
  [`GIT_INDEX_FILE=${main}/.git/index git diff --cached`, task, main, false],
  [`GIT_INDEX_FILE=${main}/.git/index git add a.txt`, main, main, false],
  [`GIT_INDEX_FILE=${main}/.git/scratch git reset --hard`, task, main, false],
])("another checkout's index: %s", async (command, cwd, root, expected) => {
  expect(await blocks(command, cwd, root)).toBe(expected);
});

test.each([
  ["git.exe reset --hard", true],
  ["GIT.EXE reset --hard", true],
  ["'/mnt/c/Program Files/Git/cmd/git.exe' clean -fd", true],
  ["bash.exe -c 'gh.exe pr checkout 1'", true],
  ["echo 'oops; git.exe stash", true],
  ["git.exe status", false],
])("a program with its Windows name: %s", async (command, expected) => {
  expect(await blocks(command, main, main)).toBe(expected);
});
