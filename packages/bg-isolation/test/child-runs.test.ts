import { existsSync } from "node:fs";
import { type Repo, tmpRepo } from "@handrail/testkit";
import { expect, test } from "vitest";
import type { BackgroundRuns, RunResult, StartOptions } from "../src/index.js";
import { changedOn, finished, hostIn, leftovers, shell, started } from "./support/hosts.js";

/** A parent that has ended, and its child, in a journal of its own, which does its task once it is let go. */
async function family(repo: Repo, task: string, options: Partial<StartOptions> = {}) {
  let letGo = (): void => {};
  const held = new Promise<void>((resolve) => {
    letGo = resolve;
  });
  let inner!: BackgroundRuns;
  let childId = "";
  const runs = hostIn(repo.dir, {
    async execute(context) {
      shell(context);
      inner = hostIn(context.cwd, { execute: (child) => held.then(() => shell(child)) });
      childId = await started(inner, task, options);
      return JSON.stringify(await context.children());
    },
  });
  const parent = await finished(runs, "echo parent > parent; git add parent; git commit -qm Parent");
  const endChild = (): Promise<RunResult> => {
    letGo();
    return inner.wait(childId) as Promise<RunResult>;
  };
  return { runs, parent, inner, childId, endChild };
}

test("the parent's folder stays until its child ends, and the child applies to the person's checkout", async () => {
  const repo = tmpRepo({ a: "a\n" });
  repo.write({ mine: "SECRET\n" });
  const { runs, parent, inner, childId, endChild } = await family(
    repo,
    "cat mine parent; echo child > child",
  );
  expect(JSON.parse(`${parent.summary}`)).toEqual([{ runId: childId, pid: process.pid }]);
  expect(existsSync(`${parent.worktreePath}`)).toBe(true);
  expect(await runs.discard(parent.runId)).toMatchObject({ reason: expect.stringContaining(childId) });

  const child = await endChild();
  expect([child.summary, changedOn(repo, child.branch)]).toEqual(["SECRET\nparent\n", ["A child"]]);
  expect(repo.git("log", "--branches", "--patch")).not.toContain("SECRET");
  expect(existsSync(`${parent.worktreePath}`)).toBe(false);
  const fromCheckout = hostIn(repo.dir, { stateDir: inner.stateDir });
  expect(await fromCheckout.list()).toMatchObject([{ runId: childId, parent: { runId: parent.runId } }]);
  expect(await inner.apply(childId)).toEqual({ status: "applied", paths: ["child"] });
  expect(repo.status()).toEqual(["?? child", "?? mine"]);
  await Promise.all([runs.discard(parent.runId), fromCheckout.discard(childId)]);
  expect(leftovers(repo)).toEqual([]);
});

test("what a child in place writes after its parent was applied is more of the parent's work", async () => {
  const repo = tmpRepo({ a: "a\n" });
  const { runs, parent, endChild } = await family(repo, "echo child > child", { isolation: "none" });
  await runs.apply(parent.runId);
  await endChild();
  expect(await runs.discardApplied()).toEqual({ discarded: [], kept: [] });
  expect(await runs.apply(parent.runId)).toEqual({ status: "applied", paths: ["child"] });
  expect(existsSync(`${parent.worktreePath}`)).toBe(false);
});

test("a parent that applies its child gets the work in its own worktree", async () => {
  const repo = tmpRepo({ a: "a\n" });
  const runs = hostIn(repo.dir, {
    async execute({ cwd }) {
      const inner = hostIn(cwd);
      await inner.apply((await finished(inner, "echo child > child")).runId);
    },
  });
  const { branch, worktreePath } = await finished(runs, "delegate");
  expect([changedOn(repo, branch), repo.status(), worktreePath]).toEqual([["A child"], [], undefined]);
});
