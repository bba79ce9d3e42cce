import { lstat } from "node:fs/promises";
import type { DiscardResult } from "../api/results.js";
import { unlessMissing } from "../faults.js";
import type { Host } from "../host/host.js";
import { type IsolatedRun, isIsolated } from "../journal/state.js";
import { deleteRefs, findOtherCheckout, readRefs, removeFolder } from "../worktree/remove.js";
import { withEndedRun } from "./ended-run.js";

/** Deletes a run's worktree, branch and private refs, unless someone has taken the branch up. */
export function discardRun(host: Host, runId: string): Promise<DiscardResult> {
  return withEndedRun(host, runId, async (run): Promise<DiscardResult> => {
    if (run.discarded) return { status: "discarded" };
    if (isIsolated(run)) {
      const hasRepository = (await unlessMissing(lstat(run.worktree.commonDir))) !== undefined;
      const reason = hasRepository ? await whyBranchMustStay(run) : undefined;
      if (reason) return { status: "refused", reason };
      await removeFolder(host.journal, run);
      if (hasRepository) await deleteRefs(run);
    }
    await host.journal.append({ type: "discarded", runId });
    return { status: "discarded" };
  });
}

async function whyBranchMustStay(run: IsolatedRun): Promise<string | undefined> {
  const { branch, saved, worktree } = run;
  const tip = (await readRefs(run)).get(`refs/heads/${branch}`);
  if (!tip) return undefined;
  const checkout = await findOtherCheckout(run);
  if (checkout) return `${branch} is checked out in ${checkout}. Switch to another branch there first.`;
  // While the worktree exists, the run itself may have moved the branch.
  const isAsWeLeftIt = !saved || run.folder !== "none" || tip === saved.tip || tip === worktree.head;
  return isAsWeLeftIt
    ? undefined
    : `${branch} has changed since the run ended. Rename or delete it yourself first.`;
}
