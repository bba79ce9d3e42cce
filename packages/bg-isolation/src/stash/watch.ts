import { unwatchFile, watchFile } from "node:fs";
import { join } from "node:path";
import type { Journal } from "../journal/journal.js";
import type { IsolatedRun } from "../journal/run.js";
import { inRepository } from "../worktree/git.js";
import { listStashes } from "./list.js";

/** One of these changes when the stash does, in either of git's ways to store refs. They are only a cue to ask git. */
const CUES = ["logs/refs/stash", "reftable/tables.list"];
const POLL_MS = 25;

/** Records the stash now and whenever it changes, since a dropped entry leaves no trace. Gives the way to stop. */
export async function watchStashes(journal: Journal, run: IsolatedRun): Promise<() => Promise<void>> {
  await noteStashes(journal, run);
  let looking: Promise<void> = Promise.resolve();
  // A look that fails is made again when the run is saved.
  const look = (): void => {
    looking = looking.then(() => noteStashes(journal, run)).catch(() => {});
  };
  const cues = CUES.map((cue) => join(run.worktree.commonDir, cue));
  const onChange = (now: { ino: number }, before: { ino: number }): void => {
    if (now.ino !== 0 || before.ino !== 0) look();
  };
  for (const cue of cues) watchFile(cue, { interval: POLL_MS, persistent: false }, onChange);
  return () => {
    for (const cue of cues) unwatchFile(cue, onChange);
    return looking;
  };
}

/** Records the stash, unless that would tell nothing new. */
export async function noteStashes(journal: Journal, run: IsolatedRun): Promise<void> {
  const stashes = await listStashes(inRepository(run.worktree));
  const known = run.stashes?.filter(({ wasDropped }) => !wasDropped);
  const isSame =
    known?.length === stashes.length && known.every(({ id }, index) => id === stashes[index]?.id);
  if (!isSame) await journal.append({ type: "stashes", runId: run.runId, stashes });
}
