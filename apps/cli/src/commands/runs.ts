import { rm } from "node:fs/promises";
import type { ApplyResult, CancelResult, RunInfo } from "@handrail/bg-isolation";
import { withRun, withRuns } from "../background/find-run.js";
import { logPath } from "../background/run-log.js";
import { asStep } from "../records/as-step.js";
import { findWorkspace, pathWithin } from "../records/workspace.js";
import { type JsonOption, listing, note, report, showPatch } from "../terminal/output.js";
import { stoppingCleanly } from "../terminal/signals.js";

/** `handrail runs`: lists the runs that were started in this checkout, or below this folder. */
export function runs(options: JsonOption & { all?: boolean }): Promise<number> {
  return withRuns(async (_, all) => {
    const here = (await findWorkspace(process.cwd())) ?? process.cwd();
    const ways = await Promise.all(all.map((run) => pathWithin(here, run.cwd)));
    const shown = options.all ? all : all.filter((run, index) => ways[index] !== null && !run.discarded);
    report(
      options,
      shown,
      shown.length === 0 ? ["No runs. Start one with `handrail bg`."] : shown.flatMap(summary),
    );
    return 0;
  });
}

function summary(run: RunInfo): string[] {
  const work = run.discarded
    ? "discarded"
    : run.applied
      ? "applied"
      : run.canApply
        ? "has changes"
        : undefined;
  const details = [run.branch && `branch ${run.branch}`, run.error, run.note].filter(Boolean);
  return [
    `${run.runId}  ${[run.status, work].filter(Boolean).join(", ")}  ${run.task}`,
    ...details.map((detail) => `  ${detail}`),
    ...listing("  Ignored files that it made, which are not saved:", run.leftOut),
  ];
}

/** `handrail apply`: merges a run's change into the checkout, as a step that `commit` and `undo` know. */
export function apply(id: string, options: JsonOption & { dryRun?: boolean }): Promise<number> {
  return withRun(id, async (journal, { runId, cwd, isolation }) => {
    if (options.dryRun) {
      const result = await journal.diff(runId);
      if (options.json) report(options, { runId, ...result }, []);
      else if (result.status === "changed") showPatch(result.patch);
      else note(describeApply(result));
      return result.status === "refused" ? 1 : 0;
    }
    const merge = (): Promise<ApplyResult> => journal.apply(runId);
    const result = await stoppingCleanly((signal) =>
      isolation === "worktree" ? asStep(merge, { id: runId, cwd, signal }) : merge(),
    );
    report(options, { runId, ...result }, describeApply(result));
    return result.status === "applied" || result.status === "nothing" ? 0 : 1;
  });
}

function describeApply(result: ApplyResult): string[] {
  if (result.status === "refused") return [result.reason];
  if (result.status === "conflict") {
    return listing("No file was changed. You and the run edited the same lines of:", result.paths);
  }
  return [
    ...(result.status === "applied" ? listing("Applied:", result.paths) : ["Nothing to apply."]),
    ...listing("Submodules and nested repositories, which are not applied:", result.skipped),
  ];
}

/** `handrail discard`: drops an ended run's branch and log. */
export function discard(id: string, options: JsonOption): Promise<number> {
  return withRun(id, async (journal, { runId }) => {
    const result = await journal.discard(runId);
    if (result.status === "discarded") await rm(logPath(runId), { force: true });
    report(options, { runId, ...result }, [
      result.status === "refused" ? result.reason : `Discarded ${runId}.`,
    ]);
    return result.status === "refused" ? 1 : 0;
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
  return withRun(id, async (journal, { runId }) => {
    const { status } = await journal.cancel(runId);
    report(options, { runId, status }, [`${runId} ${CANCEL_OUTCOMES[status]}`]);
    return status === "cancelled" || status === "already-ended" ? 0 : 1;
  });
}
