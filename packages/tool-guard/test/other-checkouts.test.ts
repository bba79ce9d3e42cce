import { join } from "node:path";
import { cleanEnv, Repo, tmpRepo, tmpWorkspace } from "@handrail/testkit";
import { describe, expect, test } from "vitest";
import { agentIn, dirtyRepo } from "./agent.js";

function worktreeOf(repo: Repo): Repo {
  const dir = join(tmpWorkspace(), "task");
  repo.git("worktree", "add", "-q", "--detach", dir);
  return new Repo(dir);
}

describe("in a run's worktree", () => {
  const main = dirtyRepo();
  const run = worktreeOf(main);
  const { verdict, sh } = agentIn(run.dir, { env: cleanEnv({ HANDRAIL_RUN: "r1" }) });
  const mine = main.path("mine.txt");

  test.each([
    [`cd ${main.dir} && git add -u && git commit -m x`, `commit ${mine}`],
    [`git -C ${main.dir} commit -am x`, `commit ${mine}`],
    [`git --work-tree=${main.dir} add -u`, `commit ${mine}`],
    [`git -C ${main.dir} reset --hard`, `irreversible ${mine}`],
    [`rm -rf ${main.dir}/.git`, `irreversible ${main.path(".git")}`],
    ["git stash; git stash pop", "stash"],
    ["git stash apply", "stash"],
    ["git checkout stash@{0} -- .", "stash"],
    [`git -C ${main.dir} stash drop`, "stash"],
    ["git stash list; git stash show -p", "allowed"],
  ])("%s", async (command, expected) => {
    expect(await verdict(command)).toBe(expected);
  });

  test("the agent commits and discards its own work freely", async () => {
    await sh("echo agent >> clean.txt; echo agent > new.txt");
    expect(await verdict("git add -A && git commit -m x; git reset --hard; git clean -fd")).toBe("allowed");
  });
});

test("in any other worktree, only a pop that would take the person's entry by mistake is refused", async () => {
  const { verdict } = agentIn(worktreeOf(dirtyRepo()).dir);
  expect(await verdict("git stash; npm test; git stash pop")).toBe("stash");
  expect(await verdict("git stash pop")).toBe("allowed");
});

test("a worktree is removed by force only while it is clean", async () => {
  const repo = tmpRepo({ "a.txt": "a\n" });
  const task = worktreeOf(repo);
  const { verdict } = agentIn(repo.dir);
  const commands = [
    `git worktree remove --force ${task.dir}`,
    "git worktree remove -f task",
    `rm -rf ${task.dir}`,
  ];
  for (const command of commands) expect(await verdict(command)).toBe("allowed");
  task.write({ "b.txt": "mine\n" });
  for (const command of commands) expect(await verdict(command)).toMatch(/^irreversible/);
  expect(await verdict(`git worktree remove ${task.dir}`)).toBe("allowed");
});

test("another project of the person's is guarded, and a repository that the agent made is not", async () => {
  const [repo, project, folder] = [tmpRepo({ "a.txt": "a\n" }), dirtyRepo(), tmpWorkspace()];
  const { verdict, sh } = agentIn(repo.dir);
  await sh(`git init -q ${folder}/try && echo x > ${folder}/try/x`);
  for (const command of ["git add -A && git commit -m x", "git clean -fd", 'rm -rf "$PWD"', "rm -rf .git"]) {
    expect(await verdict(`cd ${folder}/try && ${command}`)).toBe("allowed");
    expect(await verdict(`cd ${project.dir} && ${command}`)).not.toBe("allowed");
  }
});

test("a nested clone can be removed until it holds work that is nowhere else", async () => {
  const repo = tmpRepo({ "a.txt": "a\n" });
  repo.git("clone", "-q", ".", "copy");
  const { verdict } = agentIn(repo.dir);
  expect(await verdict("rm -rf copy; git clean -ffd")).toBe("allowed");
  new Repo(repo.path("copy")).commit("Only here", { "b.txt": "b\n" });
  expect(await verdict("rm -rf copy")).toBe("irreversible copy");
  expect(await verdict("git clean -ffd")).toBe("irreversible copy");
  expect(await verdict("git clean -fd; mv copy moved")).toBe("allowed");
});

test("an agent outside any checkout, or in one folder of it, is held to the same rules", async () => {
  const repo = dirtyRepo();
  const mine = repo.path("mine.txt");
  expect(await agentIn(tmpWorkspace()).verdict(`git -C ${repo.dir} commit -am x`)).toBe(`commit ${mine}`);
  const found = `find ${repo.dir} -name mine.txt -execdir git checkout -- {} ';'`;
  expect(await agentIn(tmpWorkspace()).verdict(found)).toBe(`irreversible ${mine}`);
  expect(await agentIn(repo.path("src")).verdict("git commit -am x")).toBe(`commit ${mine}`);
  expect(await agentIn(repo.path("src")).verdict("git reset --hard")).toBe(`irreversible ${mine}`);
});

test("with none of the person's work at stake, all of it is allowed, also before the first commit", async () => {
  const command = "git add -A && git commit -m x; git reset --hard; git clean -fdx; git stash clear";
  expect(await agentIn(tmpRepo({ "a.txt": "a\n" }).dir).verdict(command)).toBe("allowed");
  const unborn = tmpRepo();
  expect(await agentIn(unborn.dir).verdict(command)).toBe("allowed");
  unborn.write({ "a b\n\u001b.txt": "mine\n" });
  expect(await agentIn(unborn.dir).tools.check({ command })).toMatchObject({
    paths: ["a b\n\u001b.txt"],
    message: expect.stringContaining("a b\\n\\u001b.txt"),
  });
});
