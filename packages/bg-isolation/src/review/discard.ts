import { lstat } from "node:fs/promises";
import { unlessMissing } from "@handrail/basics";
import type { DiscardResult } from "../api/results.js";
import type { Host } from "../host/host.js";
import { isIsolated } from "../journal/state.js";
import { deleteRefs, whyBranchMustStay } from "../worktree/refs.js";
import { removeFolder } from "../worktree/remove.js";
import { withEndedRun } from "./ended-run.js";

/** Deletes a run's worktree, branch and private refs, unless someone has taken the branch up. */
export function discardRun(host: Host, runId: string, signal: AbortSignal): Promise<DiscardResult> {
  return withEndedRun(host, runId, signal, async (run): Promise<DiscardResult> => {
    if (run.discarded) return { status: "discarded" };
    if (isIsolated(run)) {
      const hasRepository = (await unlessMissing(lstat(run.worktree.commonDir))) !== undefined;
      const reason = hasRepository ? await whyBranchMustStay(run) : undefined;
      if (reason) return { status: "refused", reason };
      signal.throwIfAborted();
      if (hasRepository) await deleteRefs(run);
      await removeFolder(host.journal, run);
    }
    await host.journal.append({ type: "discarded", runId });
    return { status: "discarded" };
  });
}
