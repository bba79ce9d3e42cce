import type { TreeChange } from "@handrail/git-runner";
import type { Worktree } from "../journal/events.js";
import { inWorktree } from "../worktree/git.js";
import { findBorrowed } from "./borrowed.js";
import type { Snapshot } from "./snapshot.js";
import { transplant } from "./transplant.js";
import { diffTrees } from "./trees.js";

/**
 * Moves the run's change from the baseline, which holds the person's edits, onto HEAD, which does not.
 * The tree is fit for a branch only if no path is `entangled`. `stashed` is more of the person's work to look out for.
 */
export async function separate(
  worktree: Worktree,
  baseline: string,
  changes: TreeChange[],
  stashed: TreeChange[],
): Promise<{ tree: string; entangled: string[] }> {
  const git = inWorktree(worktree);
  const edits = await diffTrees(git, worktree.head, baseline);
  const withoutEdits = edits.map(({ path, before, after }) => ({ path, before: after, after: before }));
  const { tree, made, conflicts, displaced } = await transplant(
    worktree,
    changes,
    worktree.head,
    withoutEdits,
  );
  const person = [...edits, ...stashed];
  const borrowed = await findBorrowed(git, worktree.head, { person, run: changes, branch: made });
  return { tree, entangled: [...conflicts, ...displaced, ...borrowed] };
}

/**
 * A run that checks out a commit without the baseline, as `git reset --hard main` does, drops the person's edits on
 * the way. That is not its work, and `apply` must not repeat it, so this merges them back in, and names those that do not fit.
 */
export async function withEditsRestored(
  worktree: Worktree,
  baseline: string,
  snapshot: Snapshot,
): Promise<Snapshot> {
  if (baseline === worktree.head || !snapshot.head || snapshot.head === baseline) return snapshot;
  const git = inWorktree(worktree);
  const hasLeft = await git.text(["rev-list", "--max-count=1", baseline, `^${snapshot.head}`, "--"]);
  if (!hasLeft) return snapshot;
  const edits = await diffTrees(git, worktree.head, baseline);
  const drift = await diffTrees(git, worktree.head, snapshot.tree);
  const { tree, conflicts, displaced } = await transplant(worktree, edits, snapshot.tree, drift);
  if (displaced.length > 0) return { ...snapshot, dropped: edits.map(({ path }) => path) };
  return { ...snapshot, tree, changes: await diffTrees(git, baseline, tree), dropped: conflicts };
}
