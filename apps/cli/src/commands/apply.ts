import { isInside } from "@handrail/basics";
import type { ApplyResult, RunInfo } from "@handrail/bg-isolation";
import { describeApply } from "../background/describe-apply.js";
import { withRun } from "../background/find-run.js";
import { showDiff } from "../background/run-diff.js";
import { asStep } from "../records/as-step.js";
import { type JsonOption, report } from "../terminal/output.js";
import { stoppingCleanly } from "../terminal/signals.js";

interface ApplyOptions extends JsonOption {
  dryRun?: boolean;
  skipConflicts?: boolean;
  markers?: boolean;
}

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

/** A child run is applied to its parent's worktree only from there. */
function targetOf({ cwd, parent }: RunInfo): string {
  return !parent || isInside(parent.worktreePath, process.cwd()) ? cwd : parent.checkoutRoot;
}
