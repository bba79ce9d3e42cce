import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { BackgroundRuns, type StartOptions } from "@handrail/bg-isolation";
import { runProgram, tmpRepo, tmpWorkspace } from "@handrail/testkit";
import { fill } from "../large-repo.js";
import { medians, type Row, type Suite, scaled, sizeOf, time } from "../measure.js";

const IN_PLACE: StartOptions = { task: "Update the changelog for the next release", isolation: "none" };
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

async function* pooling(count: number): AsyncIterable<Row> {
  const runs = new BackgroundRuns({
    cwd: tmpWorkspace(),
    stateDir: tmpWorkspace("state"),
    concurrency: 8,
    execute,
  });
  await runMany(runs, 100, 100);
  const before = liveHeapMb();
  const ms = await time(() => runMany(runs, count, count));
  const after = liveHeapMb();
  await runs.close();
  const size = sizeOf(count, "runs");
  yield { name: "in-place runs through a pool of 8", size, unit: "ms", ours: ms };
  yield {
    name: "live heap after them",
    size,
    unit: "MB",
    ours: after,
    baseline: { name: "before them", value: before },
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
