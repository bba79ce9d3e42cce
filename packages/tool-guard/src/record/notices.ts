import { stat } from "node:fs/promises";
import { join } from "node:path";
import { exists, unlessMissing } from "@handrail/basics";
import type { Skip } from "@handrail/commit-guard";
import type { Settings } from "../settings.js";
import { listed, shown } from "../wording.js";
import type { CallNote } from "./notes.js";

/** What commit-guard says of a step that has ended. */
interface Outcome {
  paths: readonly string[];
  notKept?: readonly Skip[];
}

/** The outcome where no step was recorded. */
export const NO_OUTCOME: Outcome = { paths: [] };

/** When a git folder was made. Ask once the step has begun: an overlay file system makes it anew at the first write. */
export async function birthOf(gitDir: string): Promise<number | undefined> {
  const stats = await unlessMissing(stat(gitDir));
  // Where the system keeps no birth times, Node gives that of the last change.
  return stats?.birthtimeMs === stats?.ctimeMs ? undefined : stats?.birthtimeMs;
}

/** Whether the repository that a step began in has gone, also if `git init` has put another in its place. */
export async function isRemoved({ gitDir, bornAt }: CallNote): Promise<boolean> {
  if (!(await exists(join(gitDir, "HEAD")))) return true;
  return bornAt !== undefined && (await unlessMissing(stat(gitDir)))?.birthtimeMs !== bornAt;
}

/** What the person and the model must hear after a step. */
export async function noticesOf(
  note: CallNote | undefined,
  { paths, notKept = [] }: Outcome,
  { advice }: Settings,
): Promise<string[]> {
  if (note && (await isRemoved(note))) {
    return [
      `This step removed ${shown(note.gitDir)}. The repository's history and stash went with it, and so did the record of the agent's changes, so nothing can be undone. Stop, and get the repository back from a remote or a backup.`,
    ];
  }
  const notices = [...new Set(notKept.map(({ reason }) => reason))].map((reason) => {
    const files = notKept.filter((file) => file.reason === reason).map(({ path }) => path);
    return `Undo cannot bring back ${listed(files)}. ${reason}`;
  });
  // A command that failed, or took another branch, has discarded nothing.
  if (!note?.discarded.length || paths.length === 0) return notices;
  return [
    `This step discarded uncommitted work in ${listed(note.discarded)}. Use ${advice.undo} to restore it.`,
    ...notices,
  ];
}
