import { BackgroundRuns, type RunInfo } from "@handrail/bg-isolation";
import { stateFolder } from "../state-folder.js";
import { warn } from "../terminal/output.js";
import { pickById } from "../terminal/pick-by-id.js";

/** Opens the journal of all runs that `handrail bg` started, newest first, for the length of `action`. */
export async function withRuns<T>(action: (runs: BackgroundRuns, all: RunInfo[]) => Promise<T>): Promise<T> {
  const runs = new BackgroundRuns({ cwd: process.cwd(), stateDir: stateFolder("runs"), onNotice: warn });
  try {
    const all = (await runs.list({ all: true })).toSorted((a, b) => b.createdAt - a.createdAt);
    return await action(runs, all);
  } finally {
    await runs.close();
  }
}

/** Runs `action` on the run that has this id, or whose id starts this way. */
export function withRun<T>(
  id: string,
  action: (runs: BackgroundRuns, run: RunInfo) => Promise<T>,
): Promise<T> {
  return withRuns((runs, all) => {
    const run = pickById("run", id, all, ({ runId }) => runId);
    return action(runs, run);
  });
}
