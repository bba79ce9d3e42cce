import { messageOf } from "@handrail/basics";
import type { Host } from "../host/host.js";
import { catchUp } from "../host/recover.js";
import type { Outcome } from "../journal/events.js";
import { type IsolatedRun, isIsolated } from "../journal/run.js";
import { saveRun } from "../save/save.js";
import { liveChildren } from "../worktree/children.js";
import { removeFolder } from "../worktree/remove.js";

/** Saves the work and, only then, removes the folder, unless it holds more or another run needs it. */
export async function wrapUp({ journal }: Host, run: IsolatedRun, outcome?: Outcome): Promise<void> {
  // Asked before the save, since a child in place writes here until it ends.
  const hasChildren = (await liveChildren(run)).length > 0;
  await saveRun(journal, run);
  if (hasChildren) await journal.append({ type: "awaits-children", runId: run.runId });
  else if (!run.saved?.nested) await removeFolder(journal, run, outcome);
}

/** Wraps up an ended run whose folder was kept, if it is still there and `isDue`. Never rejects. */
export async function wrapUpLate(
  host: Host,
  runId: string,
  isDue: (run: IsolatedRun) => boolean | Promise<boolean>,
): Promise<void> {
  const wrappingUp = host.withRunLock(runId, async () => {
    await catchUp(host);
    const run = host.journal.state.runs.get(runId);
    if (run?.phase !== "ended" || run.folder !== "used" || !isIsolated(run)) return;
    if (await isDue(run)) await wrapUp(host, run);
  });
  await host.track(wrappingUp).catch((error: unknown) => {
    host.noticeOnce(`Could not save the last edits of run ${runId}: ${messageOf(error)}`);
  });
}

/** Removes the folder that an ended run kept for its children, if the last of them has ended. */
export function wrapUpParent(host: Host, runId: string): Promise<void> {
  return wrapUpLate(
    host,
    runId,
    async (run) => run.awaitsChildren === true && (await liveChildren(run)).length === 0,
  );
}
