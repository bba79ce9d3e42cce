import { fromWorkspace, privateRef } from "../journal/describe.js";
import type { Saved } from "../journal/events.js";
import type { IsolatedRun } from "../journal/state.js";
import { inWorktree } from "../worktree/git.js";
import { findOtherCheckout, moveRefs, readRefs } from "../worktree/refs.js";
import { clearGitLocks } from "../worktree/remove.js";
import { commitWork } from "./commit.js";
import { commitSnapshot, squashedMessage } from "./history.js";
import { separate, withEditsRestored } from "./separate.js";
import { takeSnapshot } from "./snapshot.js";
import { type TreeChange, treeOf } from "./trees.js";

/** The commit for the run's branch, or why it can have none. */
interface Tip {
  tip?: string;
  obstacle?: string;
}

const MAX_LEFT_OUT = 100;
const MAX_NAMED_IN_NOTE = 10;

/** Puts the worktree's content on the run's refs. It can be repeated. Unless `isComplete`, the folder holds more. */
export async function saveWork(run: IsolatedRun): Promise<{ saved: Saved; isComplete: boolean }> {
  const { worktree, baseline = { commit: worktree.head, withheld: [] } } = run;
  await clearGitLocks(worktree);
  const snapshot = await withEditsRestored(worktree, baseline.commit, await takeSnapshot(worktree, baseline));
  const refs = await readRefs(run);
  const work = await commitSnapshot(run, baseline, snapshot, refs.branch);

  const checkout = refs.branch && (await findOtherCheckout(run));
  const { tip, obstacle }: Tip = checkout
    ? { obstacle: `The branch ${run.branch} is checked out in ${checkout}, and was left as it is.` }
    : await tipFor(run, baseline.commit, snapshot.changes, work);
  const branch = checkout ? refs.branch : tip;
  // A crash must not leave the worktree on a branch that is gone. Files that have left the baseline keep their commit:
  // above the baseline, the next save would take the lack of the person's edits for the run's work.
  const head = (snapshot.dropped ? snapshot.head : work) ?? baseline.commit;
  if (!branch) await inWorktree(worktree).update(["update-ref", "--no-deref", "HEAD", head]);
  await moveRefs(run, refs, { branch, private: work === tip ? undefined : work });

  const isComplete = snapshot.nested.length === 0;
  const notes: string[] = [];
  if (work && obstacle)
    notes.push(obstacle, `The work is kept on ${privateRef(run.runId)}, and can be applied.`);
  if (!isComplete) {
    const where = `a submodule or nested repository (${named(run, snapshot.nested)})`;
    notes.push(`Work in ${where} cannot go on a branch, so it stays in ${worktree.path}.`);
  }
  const leftOut = snapshot.leftOut.slice(0, MAX_LEFT_OUT);
  const note = notes.join(" ") || undefined;
  const nested = isComplete ? undefined : snapshot.nested;
  const dropped = snapshot.dropped ?? run.saved?.dropped;
  return { saved: { work, tip, note, leftOut, nested, dropped }, isComplete };
}

/** The run's change alone, on top of HEAD. */
async function tipFor(
  run: IsolatedRun,
  baseline: string,
  changes: TreeChange[],
  work: string | undefined,
): Promise<Tip> {
  const { worktree } = run;
  if (!work || baseline === worktree.head) return { tip: work };
  const git = inWorktree(worktree);
  const { tree, entangled } = await separate(worktree, baseline, changes);
  if (entangled.length > 0) {
    const reason = "the run's change cannot be separated from the uncommitted edits that it started from";
    return { obstacle: `There is no branch: ${reason}, in ${named(run, entangled)}.` };
  }
  if (tree === (await treeOf(git, worktree.head))) {
    return { obstacle: "There is no branch: the run changed nothing that is committed." };
  }
  return { tip: await commitWork(git, tree, [worktree.head], await squashedMessage(run, baseline, work)) };
}

function named({ worktree }: IsolatedRun, paths: string[]): string {
  const shown = fromWorkspace(worktree.prefix, paths.slice(0, MAX_NAMED_IN_NOTE)).join(", ");
  return paths.length > MAX_NAMED_IN_NOTE ? `${shown} and ${paths.length - MAX_NAMED_IN_NOTE} more` : shown;
}
