import { rm } from "node:fs/promises";
import { exists } from "@handrail/basics";
import type { ClearResult, DiscardResult, RunInfo } from "../api/results.js";
import { hostOf, listRuns } from "../host/find.js";
import type { Host } from "../host/host.js";
import { type IsolatedRun, isIsolated } from "../journal/run.js";
import { logPath } from "../log/run-log.js";
import { liveChildren } from "../worktree/children.js";
import { deleteRefs, whyBranchMustStay } from "../worktree/refs.js";
import { removeFolder } from "../worktree/remove.js";
import { withEndedRun } from "./ended-run.js";
import { lackingWork } from "./lacking-work.js";

/** Deletes a run's worktree, branch, private refs and log, unless someone has taken the branch up. */
export function discardRun(host: Host, runId: string, signal: AbortSignal): Promise<DiscardResult> {
  return withEndedRun(host, runId, signal, async (run): Promise<DiscardResult> => {
    if (run.discarded) return { status: "discarded" };
    if (isIsolated(run)) {
      const hasRepository = await exists(run.worktree.commonDir);
      const reason = hasRepository ? await whyItMustStay(run) : undefined;
      if (reason) return { status: "refused", reason };
      signal.throwIfAborted();
      if (hasRepository) await deleteRefs(run);
      await removeFolder(host.journal, run);
    }
    await rm(logPath(host.stateDir, runId), { force: true });
    await host.journal.append({ type: "discarded", runId });
    return { status: "discarded" };
  });
}

/** Discards the checkout's applied runs, but for those that hold work that the checkout lacks. */
export async function discardApplied(host: Host, signal: AbortSignal): Promise<ClearResult> {
  const result: ClearResult = { discarded: [], kept: [] };
  for (const run of await listRuns(host, { checkout: true })) {
    if (!run.applied || run.discarded) continue;
    const { runId } = run;
    const owner = await hostOf(host, runId);
    const more = unappliedWork(run) ?? (await lackingWork(owner, runId, signal));
    const outcome: DiscardResult = more
      ? { status: "refused", reason: `${more} Discard it by its id once you have looked.` }
      : await discardRun(owner, runId, signal);
    if (outcome.status === "refused") result.kept.push({ runId, reason: outcome.reason });
    else result.discarded.push(runId);
  }
  return result;
}

function unappliedWork({ strayRef, worktreePath, note, status }: RunInfo): string | undefined {
  if (strayRef) return `It left commits behind, on ${strayRef}.`;
  // The folder of a run whose host was killed holds nothing more once it has been saved.
  const mayHoldMore = worktreePath && (note || status !== "interrupted");
  return mayHoldMore ? `Its folder ${worktreePath} may hold more work.` : undefined;
}

async function whyItMustStay(run: IsolatedRun): Promise<string | undefined> {
  const [child] = await liveChildren(run);
  return child
    ? `Run ${child.runId} was started in its folder and has not ended. Wait for it, or cancel it.`
    : whyBranchMustStay(run);
}
