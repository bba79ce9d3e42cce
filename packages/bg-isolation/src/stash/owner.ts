import type { Stash } from "../journal/events.js";
import { type IsolatedRun, isIn, type SeenStash } from "../journal/run.js";
import { OUR_ADDRESS } from "../save/commit.js";
import { inWorktree } from "../worktree/git.js";
import { listStashes, readStash, type StashContent } from "./list.js";

/** Whether an entry is the person's, and not one that this run or another made for itself. */
export async function isPersons(run: IsolatedRun, stash: SeenStash, content: StashContent): Promise<boolean> {
  if (branchOf(stash).startsWith("handrail/") || content.parentAuthor === OUR_ADDRESS) return false;
  return !stash.isLate || !(await wasMadeIn(run, stash, content));
}

/** The entries that the run made and did not pop. They stay in the stash, where a resumed run expects them. */
export async function leftStashes(run: IsolatedRun): Promise<Stash[]> {
  const git = inWorktree(run.worktree);
  const own = [...(run.saved?.leftStashes ?? [])];
  for (const stash of run.stashes?.filter(({ isLate }) => isLate) ?? []) {
    const content = await readStash(git, stash.id);
    if (content && (await wasMadeIn(run, stash, content))) own.push(stash);
  }
  return own.length === 0 ? [] : (await listStashes(git)).filter((stash) => isIn(own, stash));
}

/** An entry names no worktree, only a branch and a commit. But git lets only one worktree be on a branch. */
async function wasMadeIn(run: IsolatedRun, stash: Stash, { parent }: StashContent): Promise<boolean> {
  const branch = branchOf(stash);
  if (branch === run.branch) return true;
  const moves = await inWorktree(run.worktree).reflog("HEAD");
  if (branch !== "(no branch)") return moves.some(({ message }) => message.endsWith(` to ${branch}`));
  // The person's HEAD may be detached too, at the commit that the run's branch began at.
  const mayBePersons = parent === run.worktree.head;
  const hasDetached = moves.some(({ message }) => /^(checkout|rebase)/.test(message));
  return moves.some(({ id }) => id === parent) && (hasDetached || !mayBePersons);
}

function branchOf({ message }: Stash): string {
  return /^(?:WIP on|On) ([^:]+):/.exec(message)?.[1] ?? "";
}
