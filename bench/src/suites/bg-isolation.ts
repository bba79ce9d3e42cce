import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { BackgroundRuns, type StartOptions } from "@handrail/bg-isolation";
import { runProgram, tmpRepo, tmpWorkspace } from "@handrail/testkit";
import { fill } from "../large-repo.js";
import { medians, type Row, type Suite, scaled, sizeOf, time } from "../measure.js";

const IN_PLACE: StartOptions = { task: "Update the changelog for the next release", isolation: "none" };
const WARM_UP_RUNS = 300;
/** The same at every scale. Keeping even 0.5 KB of each of 1,000 runs would exceed it. */
const FLAT_MB = 0.4;
const execute = (): string => "Added three entries under Unreleased.";

async function startOrThrow(runs: BackgroundRuns, options: StartOptions): Promise<string> {
  const result = await runs.start(options);
  if (result.status === "failed") throw new Error(result.error);
  return result.runId;
}

async function runToEnd(runs: BackgroundRuns, runId: string): Promise<void> {
  const { status, error } = await runs.wait(runId);
  if (status !== "completed") throw new Error(`A run ended as ${status}: ${error}`);
}

/** Starts `count` runs, `atOnce` at a time, and waits for them. */
async function runMany(runs: BackgroundRuns, count: number, atOnce: number): Promise<void> {
  for (let done = 0; done < count; done += atOnce) {
    const batch = Array.from({ length: Math.min(atOnce, count - done) }, () => startOrThrow(runs, IN_PLACE));
    await Promise.all(batch.map(async (runId) => runToEnd(runs, await runId)));
  }
}

async function starting(files: number): Promise<Row> {
  const repo = tmpRepo();
  fill(repo.dir, files);
  repo.commit("Initial commit", { "README.md": "Committed\n" });
  repo.write({ "README.md": "Edited\n" });
  const stateDir = tmpWorkspace("state");
  const runs = new BackgroundRuns({ cwd: repo.dir, stateDir, execute });
  const ms = await medians(5, {
    async ours() {
      let runId = "";
      const took = await time(async () => {
        runId = await startOrThrow(runs, { ...IN_PLACE, isolation: "worktree" });
      });
      await runToEnd(runs, runId);
      return took;
    },
    async git() {
      const folder = join(stateDir, "worktrees", "bare");
      const took = await time(() => repo.git("worktree", "add", "-q", "-B", "bare", folder));
      repo.git("worktree", "remove", folder);
      return took;
    },
  });
  await runs.close();
  const baseline = { name: "git worktree add", value: ms.git };
  return {
    name: "start, with an uncommitted edit",
    size: sizeOf(files, "files"),
    unit: "ms",
    ours: ms.ours,
    baseline,
    target: { ratio: 1.3 },
  };
}

function liveHeapMb(): number {
  setFlagsFromString("--expose-gc");
  runInNewContext("gc")();
  return process.memoryUsage().heapUsed / 1e6;
}

/** Runs `count` tasks of 1 KB, each with its own summary of 1 KB, and gives the time and the live heap's growth. */
async function pool(count: number, acknowledge: boolean): Promise<{ ms: number; grownMb: number }> {
  const text = (): string => randomBytes(500).toString("hex");
  const runs = new BackgroundRuns({
    cwd: tmpWorkspace(),
    stateDir: tmpWorkspace("state"),
    concurrency: 8,
    execute: text,
  });
  const runOne = async (): Promise<void> => {
    const runId = await startOrThrow(runs, { ...IN_PLACE, task: text() });
    await runToEnd(runs, runId);
    if (acknowledge) await runs.acknowledge(runId);
  };
  const runAll = (length: number): Promise<unknown> => Promise.all(Array.from({ length }, runOne));
  // Compiled code is on the heap too, so the first runs are not counted.
  await runAll(WARM_UP_RUNS);
  const before = liveHeapMb();
  const ms = await time(() => runAll(count));
  const grownMb = liveHeapMb() - before;
  await runs.close();
  return { ms, grownMb };
}

async function* pooling(count: number): AsyncIterable<Row> {
  const size = sizeOf(count, "runs");
  const { ms, grownMb } = await pool(count, true);
  const unread = await pool(count, false);
  yield { name: "in-place runs through a pool of 8", size, unit: "ms", ours: ms };
  yield {
    name: "growth of the live heap, with results acknowledged",
    size,
    unit: "MB",
    ours: grownMb,
    baseline: { name: "left in the inbox", value: unread.grownMb },
    target: { atMost: FLAT_MB },
  };
}

async function listing(count: number): Promise<Row> {
  const options = { cwd: tmpWorkspace(), stateDir: tmpWorkspace("state") };
  const runs = new BackgroundRuns({ ...options, concurrency: 500, execute });
  await runMany(runs, count, 1000);
  await runs.close();
  const script = `
    import { BackgroundRuns } from ${JSON.stringify(import.meta.resolve("@handrail/bg-isolation"))};
    const runs = await new BackgroundRuns(${JSON.stringify(options)}).list();
    if (runs.length !== ${count}) throw new Error("Listed " + runs.length);`;
  const node = (code: string) => () =>
    time(async () => {
      const { exitCode, stderr } = await runProgram(process.execPath, ["--input-type=module", "-e", code]);
      if (exitCode !== 0) throw new Error(stderr);
    });
  const ms = await medians(7, { ours: node(script), bare: node("") });
  const baseline = { name: "bare Node", value: ms.bare };
  return {
    name: "open and list, in a new process",
    size: sizeOf(count, "finished runs"),
    unit: "ms",
    ours: ms.ours,
    baseline,
    target: { ratio: 10 },
  };
}

export const suite: Suite = async function* (scale) {
  yield await starting(scaled(10_000, scale));
  yield* pooling(scaled(1000, scale));
  yield await listing(scaled(10_000, scale));
};
