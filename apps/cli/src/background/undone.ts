import type { RunInfo } from "@handrail/bg-isolation";
import { GitCommitGuard } from "@handrail/commit-guard";
import { findWorkspace } from "@handrail/review";

/** Whether the run's last `handrail apply` has been undone. The journal of runs hears nothing of an undo. */
export async function isUndone({ runId, cwd, parent, applied, discarded }: RunInfo): Promise<boolean> {
  const workspace = applied && !discarded ? await findWorkspace(parent?.checkoutRoot ?? cwd) : null;
  if (workspace === null) return false;
  const guard = new GitCommitGuard(workspace, { id: runId });
  // These two questions run no git. The history also shows a later apply, and an undo of only some files.
  if (!(await guard.isRecorded()) || (await guard.undone()).length === 0) return false;
  return (await guard.history())[0]?.state === "undone";
}
