import { readFileSync } from "node:fs";
import { tmpRepo } from "@handrail/testkit";
import { expect, test } from "vitest";
import { finished, hostIn, leftovers } from "./support/hosts.js";

const COMMIT = "echo precious > b; git add b; git commit -qm Precious; git rev-parse HEAD";

test.each([
  ["resets", `${COMMIT}; git reset -q --hard HEAD~`],
  [
    "leaves a detached HEAD",
    `git checkout -q --detach; ${COMMIT}; git checkout -q --detach HEAD~; echo c > c`,
  ],
  ["amends", `${COMMIT}; git commit -q --amend -m Other`],
  ["deletes a branch", `git switch -qc side; ${COMMIT}; git switch -q --detach HEAD~; git branch -qD side`],
  ["ends on an orphan branch", `git checkout -q --detach; ${COMMIT}; git switch -q --orphan empty`],
])("a commit outlasts gc when the run %s", async (_, task) => {
  const repo = tmpRepo({ a: "a\n" });
  repo.git("config", "core.logAllRefUpdates", "false");
  const runs = hostIn(repo.dir);
  const { runId, summary = "", strayRef, note } = await finished(runs, task);
  repo.sh("git reflog expire --expire=now --all; git gc -q --prune=now");
  expect(repo.git("rev-list", `${strayRef}`)).toContain(summary);
  expect(note).toContain(strayRef);
  await runs.discard(runId);
  expect(leftovers(repo)).toEqual([]);
});

test("several lines of work are all kept, less an included file, and the person's edits are on no branch", async () => {
  const repo = tmpRepo({ ".gitignore": ".env\n", ".worktreeinclude": ".env\n" });
  repo.write({ ".env": "KEY\n", mine: "MINE\n" });
  const attempt = (name: string): string =>
    `echo ${name} > b; git add -f b .env; git commit -qm ${name}; git rm -q --cached .env; git commit -qm Oops; git reset -q --hard HEAD~2`;
  const { strayRef } = await finished(hostIn(repo.dir), `${attempt("first")}; ${attempt("second")}`);
  expect(
    repo
      .git("log", "--patch", `${strayRef}`)
      .match(/^\+(first|second|KEY)/gm)
      ?.sort(),
  ).toEqual(["+first", "+second"]);
  expect(repo.git("log", "--patch", "--branches")).not.toContain("MINE");
});

test("a run that stays on its course, or on a branch of its own, has no strays", async () => {
  const runs = hostIn(tmpRepo({ a: "a\n" }).dir);
  for (const task of [COMMIT, `git switch -qc side; ${COMMIT}; git switch -q --detach HEAD~`]) {
    expect(await finished(runs, task)).not.toHaveProperty("strayRef");
  }
});

const OWN_WORKTREE = "git worktree add -q --detach cache/deep/x; cd cache/deep/x";

test.each([
  ["commits in a worktree of its own", `${OWN_WORKTREE}; ${COMMIT}`],
  ["edits a worktree of its own", `${OWN_WORKTREE}; echo precious > b`],
  ["commits in a new repository", `git init -q cache/deep/x; cd cache/deep/x; ${COMMIT}`],
])("the folder stays when the run %s, in an ignored folder", async (_, task) => {
  const runs = hostIn(tmpRepo({ ".gitignore": "cache/\n" }).dir);
  const { worktreePath, note } = await finished(runs, task);
  expect(note).toContain("(cache/deep/x)");
  expect(readFileSync(`${worktreePath}/cache/deep/x/b`, "utf8")).toBe("precious\n");
});

test("what a build fetches into an ignored folder keeps no folder", async () => {
  const repo = tmpRepo({ ".gitignore": "cache/\n" });
  const task = `git clone -q "${repo.dir}" cache/x; touch cache/x/built cache/.git; git init -q cache/empty`;
  expect(await finished(hostIn(repo.dir), task)).not.toHaveProperty("worktreePath");
});

test.each([
  ["in node_modules", "git init -q node_modules/x; cd node_modules/x"],
  [
    "that keeps no reflog",
    "git init -q node_modules/x; cd node_modules/x; git config core.logAllRefUpdates false",
  ],
])("the folder stays when the run commits in a new repository %s", async (_, task) => {
  const runs = hostIn(tmpRepo({ ".gitignore": "node_modules/\n" }).dir);
  const { worktreePath, note } = await finished(runs, `${task}; ${COMMIT}`);
  expect(note).toContain("(node_modules/x)");
  expect(readFileSync(`${worktreePath}/node_modules/x/b`, "utf8")).toBe("precious\n");
});

test("a repository in the person's node_modules keeps the folder only if the run commits in its copy", async () => {
  const repo = tmpRepo({ ".gitignore": "node_modules/\n" });
  repo.sh("git init -q node_modules/x; cd node_modules/x; git commit -q --allow-empty -m Mine");
  const runs = hostIn(repo.dir, { autoSetup: true });
  const { status, worktreePath } = await finished(runs, "test -d node_modules/x/.git");
  expect([status, worktreePath]).toEqual(["completed", undefined]);
  expect((await finished(runs, `cd node_modules/x; ${COMMIT}`)).note).toContain("(node_modules/x)");
});
