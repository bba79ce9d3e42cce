import { fromWorkspace, privateRef, strayRef } from "../journal/describe.js";
import type { Saved, UsedStash } from "../journal/events.js";
import type { IsolatedRun } from "../journal/run.js";

const MAX_NAMED = 10;

/** What the person should know about where a run's work is. `obstacle` says why it is on no branch. */
export function noteOn(run: IsolatedRun, saved: Saved, obstacle: string | undefined): string | undefined {
  const { work, nested, strays, stashes = [], leftStashes = [] } = saved;
  const sentences = [
    work && obstacle && `${obstacle} The work is kept on ${privateRef(run.runId)}, and can be applied.`,
    nested &&
      `Work in a submodule or nested repository (${named(run, nested)}) cannot go on a branch, so it stays in ${run.worktree.path}.`,
    strays && `Commits that the run made and then left behind are kept on ${strayRef(run.runId)}.`,
    ...leftStashes.map(
      ({ message }) => `The run left work of its own in the stash, as ${JSON.stringify(message)}.`,
    ),
    ...stashes.map(describeUse),
  ];
  return sentences.filter(Boolean).join(" ") || undefined;
}

/** A few of the paths, from the run's workspace. */
export function named({ worktree }: IsolatedRun, paths: string[]): string {
  const shown = fromWorkspace(worktree.prefix, paths.slice(0, MAX_NAMED)).join(", ");
  return paths.length > MAX_NAMED ? `${shown} and ${paths.length - MAX_NAMED} more` : shown;
}

function describeUse({ message, isTaken, wasDropped }: UsedStash): string {
  const entry = `stash entry ${JSON.stringify(message)}`;
  if (isTaken && wasDropped)
    return `The run popped your ${entry}. It is back, and its lines do not count as the run's.`;
  if (isTaken) return `The run applied your ${entry}, whose lines do not count as the run's.`;
  if (!wasDropped) return `The run has some of the lines of your ${entry}.`;
  return `Your ${entry} was dropped during the run, and is back. If you dropped it yourself, drop it again.`;
}
