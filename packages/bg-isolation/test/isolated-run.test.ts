import { chmodSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { tmpRepo, tmpWorkspace, waitFor } from "@handrail/testkit";
import { afterEach, expect, test, vi } from "vitest";
import type { RunContext } from "../src/index.js";
import { changedOn, finished, hostIn, leftovers, shellThenHang, started } from "./support/hosts.js";

afterEach(() => vi.unstubAllEnvs());

test("the work lands on a branch, and the checkout is as it was", async () => {
  const repo = tmpRepo({ "a.txt": "a\n", "old.txt": "old\n" });
  const runs = hostIn(repo.dir);
  const result = await finished(runs, "echo b > a.txt; rm old.txt; echo new > new.txt; echo done", {
    meta: { chat: 7 },
  });
  const branch = `handrail/${result.runId}`;
  expect(result).toMatchObject({
    status: "completed",
    summary: "done\n",
    meta: { chat: 7 },
    branch,
    canApply: true,
  });
  expect(changedOn(repo, branch)).toEqual(["M a.txt", "A new.txt", "D old.txt"]);
  expect(repo.git("log", "--format=%P %an", "-1", branch)).toBe(`${repo.head()} Test\n`);
  expect(repo.status()).toEqual([]);
  expect(leftovers(repo)).toEqual([`refs/heads/${branch}`]);
  expect(readdirSync(join(runs.stateDir, "worktrees"))).toEqual([]);
});

test("a subdirectory maps to the same one, outside the checkout though the state is inside", async () => {
  const repo = tmpRepo({ "app/a.txt": "a\n" });
  const home = tmpWorkspace();
  vi.stubEnv("XDG_STATE_HOME", home);
  const seen: RunContext[] = [];
  const runs = hostIn(repo.path("app"), {
    stateDir: repo.path("app/.state"),
    execute: (context) => seen.push(context),
  });
  const { runId } = await finished(runs, "look");
  expect(seen).toMatchObject([
    {
      cwd: join(home, "handrail/worktrees", runId, "app"),
      parentCwd: repo.path("app"),
      checkoutRoot: repo.dir,
      isolation: "worktree",
      resumed: false,
    },
  ]);
  expect(repo.status()).toEqual([]);
});

test("an unchanged run leaves nothing, even from a dirty checkout", async () => {
  const repo = tmpRepo({ "a.txt": "a\n" });
  repo.write({ "a.txt": "mine\n" });
  const runs = hostIn(repo.dir);
  const result = await finished(runs, "cat a.txt");
  expect(result).toMatchObject({ status: "completed", summary: "mine\n", canApply: false });
  expect(result).not.toHaveProperty("branch");
  expect(leftovers(repo)).toEqual([]);
  expect(await runs.apply(result.runId)).toEqual({ status: "nothing" });
});

test("work is saved despite rejecting hooks, no identity and a failing signer", async () => {
  const repo = tmpRepo({ "a.txt": "a\n" });
  repo.git("checkout", "-q", "--detach");
  repo.sh("git config user.name ''; git config commit.gpgSign true; git config gpg.program false");
  for (const hook of ["pre-commit", "commit-msg", "reference-transaction", "post-checkout"]) {
    repo.write({ [`.git/hooks/${hook}`]: "#!/bin/sh\nexit 1\n" });
    chmodSync(repo.path(".git/hooks", hook), 0o755);
  }
  const result = await finished(hostIn(repo.dir), "echo b > a.txt; exit 3");
  expect(result.status).toBe("failed");
  expect(repo.git("show", `${result.branch}:a.txt`)).toBe("b\n");
});

test.each([
  [
    "detaches HEAD and commits",
    "git checkout -q --detach; echo b > b; git add b; git commit -qm b; echo c > c",
  ],
  [
    "leaves a lock and deletes .git",
    'echo b > b; echo c > c; touch "$(git rev-parse --git-dir)/index.lock"; rm .git',
  ],
  ["makes a read-only folder", "echo b > b; echo c > c; mkdir -p ro/empty; chmod 500 ro"],
  ["starts an orphan branch", "git checkout -q --orphan other; echo b > b; echo c > c"],
])("a run that %s loses nothing", async (_, task) => {
  const repo = tmpRepo({ a: "a\n" });
  const result = await finished(hostIn(repo.dir), task);
  expect(changedOn(repo, result.branch)).toEqual(["A b", "A c"]);
  expect(leftovers(repo)).toEqual([`refs/heads/${result.branch}`]);
});

test("the run's own commits are kept, also those that it walked away from", async () => {
  const repo = tmpRepo({ a: "a\n" });
  const runs = hostIn(repo.dir);
  const tidy = await finished(runs, "echo b > a; git commit -qam Own");
  expect(repo.git("log", "--format=%s", `${tidy.branch}`)).toBe("Own\nInitial commit\n");
  const wandering = await finished(
    runs,
    "echo b > a; git commit -qam Left; git checkout -q --detach HEAD~; echo c > c",
  );
  expect(repo.git("log", "--format=%s", `${wandering.branch}`)).toContain("Left\n");
});

test.each(["cancelled", "timeout", "interrupted"])(
  "a run that ends as %s has its work on its branch",
  async (status) => {
    const repo = tmpRepo({ a: "a\n" });
    const runs = hostIn(repo.dir, { execute: shellThenHang });
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"], shouldAdvanceTime: true });
    const runId = await started(runs, "echo partial > b", { timeoutMs: 600_000 });
    await waitFor("the edit", () => existsSync(join(runs.stateDir, "worktrees", runId, "b")));
    if (status === "timeout") vi.advanceTimersByTime(600_000);
    vi.useRealTimers();
    if (status === "cancelled") expect(await runs.cancel(runId)).toEqual({ status });
    if (status === "interrupted") await runs.close();
    expect((await runs.wait(runId)).status).toBe(status);
    expect(repo.git("show", `handrail/${runId}:b`)).toBe("partial\n");
    expect(leftovers(repo)).toEqual([`refs/heads/handrail/${runId}`]);
  },
);

test("if saving fails, the folder stays, the result says where, and apply tries again", async () => {
  const repo = tmpRepo({ ".gitattributes": "*.dat filter=broken\n" });
  repo.sh("git config filter.broken.clean false; git config filter.broken.required true");
  const runs = hostIn(repo.dir);
  const result = await finished(runs, "echo precious > x.dat");
  expect(result).toMatchObject({
    status: "failed",
    error: expect.stringContaining(`stays in ${result.worktreePath}`),
  });
  expect(existsSync(`${result.worktreePath}/x.dat`)).toBe(true);
  repo.git("config", "--remove-section", "filter.broken");
  expect(await runs.apply(result.runId)).toEqual({ status: "applied", paths: ["x.dat"] });
});

test("a folder with work that no branch can hold stays", async () => {
  const repo = tmpRepo({ ".gitmodules": "" });
  repo.sh(
    `mkdir module; git update-index --add --cacheinfo 160000,${repo.head()},module; git commit -qm Module`,
  );
  const runs = hostIn(repo.dir);
  for (const [task, file] of [
    ["git init -q inner; echo x > inner/x", "inner/x"],
    ["echo x > module/x", "module/x"],
  ]) {
    const result = await finished(runs, `${task}; echo b > b`);
    expect(result).toMatchObject({
      status: "completed",
      note: expect.stringContaining("cannot go on a branch"),
    });
    expect(existsSync(`${result.worktreePath}/${file}`)).toBe(true);
    expect(changedOn(repo, result.branch)).toEqual(["A b"]);
    await runs.discard(result.runId);
  }
  expect(leftovers(repo)).toEqual([]);
});

test("a run that ignores its signal ends all the same, and what it writes late is saved", async () => {
  const repo = tmpRepo({ a: "a\n" });
  let finish: (() => void) | undefined;
  const runs = hostIn(repo.dir, {
    execute: () =>
      new Promise<void>((resolve) => {
        finish = resolve;
      }),
  });
  const runId = await started(runs, "stubborn");
  const release = await waitFor("execute", () => finish);
  await runs.cancel(runId);
  const { worktreePath, error } = await runs.wait(runId);
  expect(error).toContain("may still be working");
  repo.sh(`echo late > ${worktreePath}/late`);
  release();
  await waitFor("the clean-up", () => !existsSync(`${worktreePath}`));
  expect(repo.git("show", `handrail/${runId}:late`)).toBe("late\n");
});
