import { exists } from "@handrail/basics";
import type { BackgroundRuns } from "@handrail/bg-isolation";
import { UsageError } from "../terminal/failure.js";
import { type JsonOption, listing, note, report, showPatch } from "../terminal/output.js";
import { pickById } from "../terminal/pick-by-id.js";
import { describeApply } from "./describe-apply.js";
import { withRuns } from "./find-run.js";

type DiffOptions = JsonOption & { stat?: boolean };

/** Shorter ones are too like the names of files. */
const RUN_ID = /^[\da-f]{4,12}$/;

/** `handrail diff RUN`. Gives `undefined` if the word names a file, or no run. */
export async function diffOfRun(
  word: string,
  paths: string[],
  options: DiffOptions,
): Promise<number | undefined> {
  if (!RUN_ID.test(word) || (await exists(word))) return undefined;
  return withRuns(async (runs) => {
    const ids = (await runs.list({ all: true }))
      .map(({ runId }) => runId)
      .filter((id) => id.startsWith(word));
    if (ids.length === 0) return undefined;
    if (paths.length > 0) throw new UsageError("A run's diff is shown whole. Leave out what follows its id.");
    return showDiff(runs, pickById("run", word, ids, String), options);
  });
}

/** Prints a run's change, and returns the exit code. */
export async function showDiff(runs: BackgroundRuns, runId: string, options: DiffOptions): Promise<number> {
  const result = await runs.diff(runId);
  if (options.json) report(options, { runId, ...result }, []);
  else if (result.status !== "changed") note(describeApply(runId, result));
  else if (options.stat) report(options, null, listing("The run changed:", result.paths));
  else showPatch(result.patch);
  return result.status === "refused" ? 1 : 0;
}
