import type { CancelResult, RunInfo } from "@handrail/bg-isolation";
import { withRuns, withRunToStop } from "../background/find-run.js";
import { storedQueue } from "../background/queued.js";
import { isUndone } from "../background/undone.js";
import { UsageError } from "../terminal/failure.js";
import { type JsonOption, listing, report } from "../terminal/output.js";

type ListedRun = RunInfo & { undone?: true };

/** `handrail runs`: lists the runs of this checkout, or below this folder, whichever app started them. */
export function runs(options: JsonOption & { all?: boolean }): Promise<number> {
  return withRuns(async (journal) => {
    const listed = (await journal.list({ all: options.all, checkout: true })).reverse();
    const shown: ListedRun[] = [];
    for (const run of listed)
      if (options.all || !run.discarded)
        shown.push({ ...run, ...((await isUndone(run)) && { undone: true }) });
    const lines = options.json ? [] : shown.flatMap(summary);
    report(options, shown, lines.length === 0 ? ["No runs. Start one with `handrail bg`."] : lines);
    return 0;
  });
}

function stateOfWork({ discarded, undone, applied, canApply }: ListedRun): string | undefined {
  if (discarded) return "discarded";
  if (undone) return "undone";
  if (applied) return "applied";
  return canApply ? "has changes" : undefined;
}

function summary(run: ListedRun): string[] {
  const isAdrift = run.elsewhere && run.status === "interrupted" && !run.discarded;
  const resume = storedQueue(run) ? "handrail resume" : "/runs resume";
  const details = [
    run.parent && `started by ${run.parent.runId}`,
    run.branch && `branch ${run.branch}`,
    run.error,
    run.note,
    isAdrift && `It may have gone on at a worker. To go back to it: ${resume} ${run.runId}`,
  ].filter(Boolean);
  return [
    `${run.runId}  ${[run.status, stateOfWork(run)].filter(Boolean).join(", ")}  ${run.task}`,
    ...details.map((detail) => `  ${detail}`),
    ...listing("  Ignored files that it made, which are not saved:", run.leftOut),
  ];
}

/** `handrail discard`: drops an ended run's branch and log, or those of every applied run. */
export async function discard(
  id: string | undefined,
  options: JsonOption & { applied?: boolean },
): Promise<number> {
  if ((id === undefined) === !options.applied) throw new UsageError("Give either a run or --applied.");
  if (id === undefined) return discardApplied(options);
  return withRunToStop(id, async (journal, { runId }) => {
    const result = await journal.discard(runId);
    report(options, { runId, ...result }, [
      result.status === "refused" ? result.reason : `Discarded ${runId}.`,
    ]);
    return result.status === "refused" ? 1 : 0;
  });
}

function discardApplied(options: JsonOption): Promise<number> {
  return withRuns(async (journal) => {
    const result = await journal.discardApplied();
    const lines = [
      ...listing("Discarded:", result.discarded),
      ...result.kept.map(({ runId, reason }) => `Kept ${runId}. ${reason}`),
    ];
    report(options, result, lines.length > 0 ? lines : ["No applied run is left."]);
    return 0;
  });
}

const CANCEL_OUTCOMES: Record<CancelResult["status"], string> = {
  cancelled: "is cancelled. Its work so far is kept.",
  requested: "was asked to stop, and has not confirmed it yet. See handrail runs.",
  "already-ended": "had already ended.",
  "not-found": "is no longer known.",
};

/** `handrail cancel`: ends a run and all that it started. */
export function cancel(id: string, options: JsonOption): Promise<number> {
  return withRunToStop(id, async (journal, { runId }) => {
    const { status } = await journal.cancel(runId);
    report(options, { runId, status }, [`${runId} ${CANCEL_OUTCOMES[status]}`]);
    return status === "cancelled" || status === "already-ended" ? 0 : 1;
  });
}
