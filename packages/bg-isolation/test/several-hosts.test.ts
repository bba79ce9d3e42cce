import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { tmpRepo, tmpWorkspace, waitFor } from "@handrail/testkit";
import { expect, test } from "vitest";
import { startHost } from "./support/host-process.js";
import { finished, hostIn, leftovers } from "./support/hosts.js";

test("4 processes starting 8 runs each get 32 worktrees, also beside removals", async () => {
  const repo = tmpRepo({ a: "a\n" });
  const marks = tmpWorkspace();
  const start = Array.from({ length: 8 }, () => ({ task: `touch "${marks}/$(basename "$PWD")"` }));
  const hosts = [1, 2, 3, 4].map(() =>
    startHost({ cwd: repo.dir, stateDir: tmpWorkspace(), concurrency: 8, hang: true, start }),
  );
  const remover = hostIn(repo.dir);
  do expect((await finished(remover, "true")).status).toBe("completed");
  while (!hosts.every(({ output }) => output.stderr !== ""));
  expect(hosts.map(({ output }) => output)).toEqual(hosts.map(() => ({ stdout: "", stderr: "ready\n" })));
  await waitFor("32 runs", () => readdirSync(marks).length === 32);
  expect(repo.git("worktree", "list").trim().split("\n")).toHaveLength(33);

  for (const host of hosts) host.child.kill("SIGTERM");
  for (const host of hosts) expect((await host.finished).exitCode).toBe(0);
  expect(leftovers(repo)).toEqual([]);
}, 300_000);

test("a second host leaves a living host's runs alone, even a stopped one's, and can cancel them", async () => {
  const repo = tmpRepo({ a: "a\n" });
  const [stateDir, mark] = [tmpWorkspace(), join(tmpWorkspace(), "mark")];
  const task = `echo partial > b; touch ${mark}`;
  const host = startHost({
    cwd: repo.dir,
    stateDir,
    concurrency: 1,
    hang: true,
    start: [{ task }, { task }],
  });
  await waitFor("both runs", () => existsSync(mark) && host.output.stderr);
  const runs = hostIn(repo.dir, { stateDir, execute: undefined });
  host.child.kill("SIGSTOP");
  expect(await runs.scanResumeCandidates()).toEqual([]);
  host.child.kill("SIGCONT");

  const listed = await runs.list();
  const [queued = "", running = ""] = ["queued", "running"].map(
    (wanted) => listed.find(({ status }) => status === wanted)?.runId,
  );
  for (const runId of [queued, running]) {
    await runs.cancel(runId);
    expect((await runs.wait(runId)).status).toBe("cancelled");
  }
  expect((await host.finished).exitCode).toBe(0);
  expect(repo.git("show", `handrail/${running}:b`)).toBe("partial\n");
  expect(leftovers(repo)).toEqual([`refs/heads/handrail/${running}`]);
});

test("a cancel that a stopped host cannot confirm is requested, and holds when it wakes", async () => {
  const [cwd, stateDir] = [tmpWorkspace(), tmpWorkspace()];
  const host = startHost({ cwd, stateDir, hang: true, start: [{ task: "touch mark" }] });
  await waitFor("the run", () => existsSync(join(cwd, "mark")));
  const runs = hostIn(cwd, { stateDir });
  const runId = (await runs.list())[0]?.runId ?? "";
  host.child.kill("SIGSTOP");
  const answer = await runs.cancel(runId, { timeoutMs: 1 }).finally(() => host.child.kill("SIGCONT"));
  expect(answer).toEqual({ status: "requested" });
  expect((await runs.wait(runId)).status).toBe("cancelled");
});

test("clean-up spares the person's worktree on a disk that is not mounted", async () => {
  const repo = tmpRepo({ a: "a\n" });
  const theirs = join(tmpWorkspace(), "theirs");
  repo.git("worktree", "add", "-q", "--detach", theirs);
  repo.sh(`mv ${theirs} ${theirs}.away`);
  await finished(hostIn(repo.dir), "true");
  expect(leftovers(repo)).toEqual([".git/worktrees/theirs"]);
});

test("close() lets a process with a scheduler exit", async () => {
  const host = startHost({ cwd: tmpWorkspace(), stateDir: tmpWorkspace(), scheduler: true });
  await waitFor("the scheduler", () => host.output.stderr);
  host.child.kill("SIGTERM");
  expect((await host.finished).exitCode).toBe(0);
});
