import { exists, isInside } from "@handrail/basics";
import type { ApplyResult, BackgroundRuns, Conflict, RunInfo } from "@handrail/bg-isolation";
import { withRun, withRuns } from "../background/find-run.js";
import { asStep } from "../records/as-step.js";
import { UsageError } from "../terminal/failure.js";
import { type JsonOption, listing, note, report, showPatch } from "../terminal/output.js";
import { pickById } from "../terminal/pick-by-id.js";
import { stoppingCleanly } from "../terminal/signals.js";

interface ApplyOptions extends JsonOption {
  dryRun?: boolean;
  skipConflicts?: boolean;
  markers?: boolean;
}

type DiffOptions = JsonOption & { stat?: boolean };

/** Shorter ones are too like the names of files. */
const RUN_ID = /^[\da-f]{4,12}$/;
const MAX_LINES_SHOWN = 10;

/** `handrail apply`: merges a run's change into the checkout, as a step that `commit` and `undo` know. */
export function apply(id: string, options: ApplyOptions): Promise<number> {
  const { dryRun, skipConflicts, markers } = options;
  return withRun(id, async (runs, run) => {
    const { runId } = run;
    if (dryRun) return showDiff(runs, runId, options);
    const merge = (): Promise<ApplyResult> => runs.apply(runId, { skipConflicts, markers, explain: true });
    const result = await stoppingCleanly((signal) =>
      run.isolation === "worktree"
        ? asStep(merge, { id: runId, label: `Apply the run: ${run.task}`, cwd: targetOf(run), signal })
        : merge(),
    );
    report(options, { runId, ...result }, describeApply(runId, result));
    // As after git's own merge, a script must not go on to commit the markers.
    return result.status === "conflict" || result.status === "refused" || result.marked ? 1 : 0;
  });
}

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

async function showDiff(runs: BackgroundRuns, runId: string, options: DiffOptions): Promise<number> {
  const result = await runs.diff(runId);
  if (options.json) report(options, { runId, ...result }, []);
  else if (result.status !== "changed") note(describeApply(runId, result));
  else if (options.stat) report(options, null, listing("The run changed:", result.paths));
  else showPatch(result.patch);
  return result.status === "refused" ? 1 : 0;
}

/** A child run is applied to its parent's worktree only from there. */
function targetOf({ cwd, parent }: RunInfo): string {
  return !parent || isInside(parent.worktreePath, process.cwd()) ? cwd : parent.checkoutRoot;
}

function describeApply(runId: string, result: ApplyResult): string[] {
  if (result.status === "refused") return [result.reason];
  if (result.status === "conflict") {
    // A binary or deleted file cannot hold markers.
    const hasLines = (result.conflicts ?? []).map(({ hunks }) => hunks.length > 0);
    return [
      "No file was changed, since the run's change conflicts with yours.",
      ...(result.conflicts ?? []).flatMap(describeConflict),
      `To apply the other files:         handrail apply --skip-conflicts ${runId}`,
      ...(hasLines.includes(true)
        ? [
            `To get both versions in the file: handrail apply --markers ${hasLines.includes(false) ? "--skip-conflicts " : ""}${runId}`,
          ]
        : []),
    ];
  }
  return [
    ...(result.status === "applied" ? listing("Applied:", result.paths) : ["Nothing to apply."]),
    ...listing("Conflict markers for you to resolve are in:", result.marked),
    ...(result.marked
      ? ["Once resolved, such a file is part yours: commit it whole, with --include PATH."]
      : []),
    ...listing("Left as they are, since they conflict:", result.conflicted),
    ...listing("Left as they are, since they conflict and your checkout ignores them:", result.leftOut),
    ...listing("Submodules and nested repositories, which are not applied:", result.skipped),
  ];
}

function describeConflict({ path, reason, hunks }: Conflict): string[] {
  const side = (who: string, text: string): string[] => {
    const lines = text === "" ? ["(nothing)"] : text.replace(/\r?\n$/, "").split(/\r?\n/);
    const more = lines.length > MAX_LINES_SHOWN ? [`(and ${lines.length - MAX_LINES_SHOWN} more lines)`] : [];
    return [...lines.slice(0, MAX_LINES_SHOWN), ...more].map((line) => `    ${who} | ${line}`);
  };
  return [
    `${path}: ${reason}`,
    ...hunks.flatMap(({ line, yours, theirs }) => [
      `  line ${line}`,
      ...side("you", yours),
      ...side("run", theirs),
    ]),
  ];
}
