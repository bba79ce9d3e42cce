import { stateFolder } from "@handrail/basics";
import { BackgroundRuns, type BackgroundRunsOptions, type RunInfo } from "@handrail/bg-isolation";
import { queueExecutor } from "@handrail/bg-queue";
import { warn } from "../terminal/output.js";
import { pickById } from "../terminal/pick-by-id.js";
import { queueOfRun } from "./queued.js";

/** The runs as seen from this folder, whichever app started them. */
export function openRuns(options: Partial<BackgroundRunsOptions> = {}): BackgroundRuns {
  const stateDir = stateFolder("cli", "runs");
  return new BackgroundRuns({ cwd: process.cwd(), stateDir, shared: true, onNotice: warn, ...options });
}

/** Opens the runs for the length of `action`. */
export async function withRuns<T>(action: (runs: BackgroundRuns) => Promise<T>): Promise<T> {
  const runs = openRuns();
  try {
    return await action(runs);
  } finally {
    await runs.close();
  }
}

/** Runs `action` on the run, of any folder, that has this id or whose id starts this way. */
export function withRun<T>(
  id: string,
  action: (runs: BackgroundRuns, run: RunInfo) => Promise<T>,
): Promise<T> {
  return withRuns(async (runs) => {
    const newestFirst = (await runs.list({ all: true })).reverse();
    return action(
      runs,
      pickById("run", id, newestFirst, ({ runId }) => runId),
    );
  });
}

/** As {@link withRun}, and able to stop a run that has gone on at a worker since its host ended. */
export function withRunToStop<T>(
  id: string,
  action: (runs: BackgroundRuns, run: RunInfo) => Promise<T>,
): Promise<T> {
  return withRun(id, async (runs, run) => {
    const queue = run.status === "interrupted" && queueOfRun(run);
    if (!queue) return action(runs, run);
    const connected = openRuns({ cwd: run.cwd, execute: queueExecutor(queue) });
    return action(connected, run).finally(() => connected.close());
  });
}
