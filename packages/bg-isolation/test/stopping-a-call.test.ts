import { once } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { type Repo, tmpRepo, tmpWorkspace, waitFor } from "@handrail/testkit";
import { expect, test } from "vitest";
import { finished, hostIn, leftovers, shellThenHang, started } from "./support/hosts.js";

const REASON = new Error("Ctrl-C");
const newRepo = (): Repo => tmpRepo({ a: "a\n", ".gitattributes": "a filter=slow\n" });

/** Makes git hang when it writes the file `a`, until `release`. */
function stall(repo: Repo): { reached: () => Promise<unknown>; release: () => unknown } {
  const mark = join(tmpWorkspace(), "reached");
  repo.git("config", "filter.slow.smudge", `touch '${mark}'; sleep 300`);
  return {
    reached: () => waitFor("the mark", () => existsSync(mark)),
    release: () => repo.git("config", "--unset", "filter.slow.smudge"),
  };
}

/** Stops `call` while git hangs, and expects the signal's reason. */
async function stopMidway(repo: Repo, call: (signal: AbortSignal) => Promise<unknown>): Promise<void> {
  const { reached, release } = stall(repo);
  const stop = new AbortController();
  const calling = call(stop.signal);
  await reached();
  stop.abort(REASON);
  await expect(calling).rejects.toBe(REASON);
  release();
}

test("a start that is stopped during its checkout leaves no run, branch or folder", async () => {
  const repo = newRepo();
  const heard: unknown[] = [];
  const hear = (what: unknown): number => heard.push(what);
  const runs = hostIn(repo.dir, { execute: hear, onNotice: hear, onRunEnd: hear });
  await stopMidway(repo, (signal) => runs.start({ task: "work", signal }));
  expect([await runs.list(), await runs.results(), heard, leftovers(repo)]).toEqual([[], [], [], []]);
  expect(readdirSync(join(runs.stateDir, "worktrees"))).toEqual([]);
});

test("a start's signal has no hold on the run once it has started", async () => {
  const stop = new AbortController();
  const runs = hostIn(newRepo().dir, { execute: () => stop.signal.aborted || once(stop.signal, "abort") });
  const runId = await started(runs, "work", { signal: stop.signal });
  stop.abort();
  expect((await runs.wait(runId)).status).toBe("completed");
});

test("a stopped resume keeps the partial work, and can be tried again", async () => {
  const repo = newRepo();
  const first = hostIn(repo.dir, { execute: shellThenHang });
  const mark = join(tmpWorkspace(), "worked");
  const runId = await started(first, `echo half >> b; cat b; touch '${mark}'`);
  await waitFor("the mark", () => existsSync(mark));
  await first.close();

  const runs = hostIn(repo.dir, { stateDir: first.stateDir });
  await stopMidway(repo, (signal) => runs.resume(runId, { signal }));
  expect(await runs.scanResumeCandidates()).toMatchObject([{ runId, canResume: true, canApply: true }]);
  await runs.resume(runId);
  expect(await runs.wait(runId)).toMatchObject({ status: "completed", summary: "half\nhalf\n" });
});

test("an apply that is stopped, or runs out of time, writes nothing", async () => {
  const repo = newRepo();
  const runs = hostIn(repo.dir);
  const { runId } = await finished(runs, "echo more >> a; echo new > b");
  await stopMidway(repo, (signal) => runs.apply(runId, { signal }));
  const { release } = stall(repo);
  await expect(runs.apply(runId, { timeoutMs: 50 })).rejects.toMatchObject({ code: "CALL_TIMEOUT" });
  release();
  expect(repo.status()).toEqual([]);
  expect(await runs.apply(runId)).toEqual({ status: "applied", paths: ["a", "b"] });
});

test.each(["diff", "discard", "resume"] as const)("%s gives up waiting for a slow apply", async (call) => {
  const repo = newRepo();
  const runs = hostIn(repo.dir);
  const { runId } = await finished(runs, "echo more >> a");
  const { reached, release } = stall(repo);
  const stop = new AbortController();
  const applying = runs.apply(runId, { signal: stop.signal });
  await reached();
  await expect(runs[call](runId, { timeoutMs: 50 })).rejects.toMatchObject({ code: "CALL_TIMEOUT" });
  stop.abort(REASON);
  await expect(applying).rejects.toBe(REASON);
  release();
  expect(await runs.diff(runId)).toMatchObject({ status: "changed", paths: ["a"] });
});

test("a signal that has aborted already, or is none, starts nothing", async () => {
  const runs = hostIn(tmpWorkspace());
  await expect(runs.start({ task: "true", signal: AbortSignal.abort(REASON) })).rejects.toBe(REASON);
  await expect(runs.start({ task: "true", signal: {} as AbortSignal })).rejects.toThrow(/^signal must be/);
  expect(await runs.list()).toEqual([]);
});
