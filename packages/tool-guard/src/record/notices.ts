import { join } from "node:path";
import { exists } from "@handrail/basics";
import type { Settings } from "../settings.js";
import { listed, shown } from "../wording.js";
import type { CallNote } from "./notes.js";

/** Whether the repository that a step began in has gone. */
export async function isRemoved({ gitDir }: CallNote): Promise<boolean> {
  return !(await exists(join(gitDir, "HEAD")));
}

/** What the person and the model must hear after a step. */
export async function noticesOf(
  note: CallNote,
  changed: readonly string[],
  { advice }: Settings,
): Promise<string[]> {
  if (await isRemoved(note)) {
    return [
      `This step removed ${shown(note.gitDir)}. The repository's history and stash went with it, and so did the record of the agent's changes, so nothing can be undone. Stop, and get the repository back from a remote or a backup.`,
    ];
  }
  // A command that failed, or took another branch, has discarded nothing.
  if (note.discarded.length === 0 || changed.length === 0) return [];
  return [
    `This step discarded uncommitted work in ${listed(note.discarded)}. Use ${advice.undo} to restore it.`,
  ];
}
