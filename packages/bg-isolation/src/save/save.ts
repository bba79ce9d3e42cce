import type { Saved } from "../journal/events.js";
import type { Journal } from "../journal/journal.js";
import type { IsolatedRun } from "../journal/run.js";
import { leftStashes } from "../stash/owner.js";
import { type Unstashed, withoutStashes } from "../stash/unstash.js";
import { noteStashes } from "../stash/watch.js";
import { inWorktree } from "../worktree/git.js";
import { findOtherCheckout, moveRefs, readRefs } from "../worktree/refs.js";
import { clearGitLocks } from "../worktree/remove.js";
import { commitWork, subjectOf } from "./commit.js";
import { commitSnapshot, squashedMessage } from "./history.js";
import { named, noteOn } from "./notes.js";
import { separate, withEditsRestored } from "./separate.js";
import { takeSnapshot } from "./snapshot.js";
import { gatherStrays, OUR_MOVE } from "./strays.js";
import { treeOf } from "./trees.js";

/** The commit for the run's branch, or why it can have none. */
interface Tip {
  tip?: string;
  obstacle?: string;
}

const MAX_LEFT_OUT = 100;

/** Puts the worktree's content on the run's refs, and records it. It can be repeated. */
export async function saveRun(journal: Journal, run: IsolatedRun): Promise<void> {
  if (run.stashes) await noteStashes(journal, run);
  await journal.append({ type: "saved", runId: run.runId, saved: await saveWork(run) });
}

async function saveWork(run: IsolatedRun): Promise<Saved> {
  const { worktree, baseline = { commit: worktree.head, withheld: [] } } = run;
  const git = inWorktree(worktree);
  await clearGitLocks(worktree);
  const snapshot = await withEditsRestored(worktree, baseline.commit, await takeSnapshot(worktree, baseline));
  const own = await withoutStashes(run, baseline.commit, snapshot);
  const refs = await readRefs(run);
  let work = await commitSnapshot(run, baseline, { ...snapshot, changes: own.changes }, refs.branch);
  const base = work && own.base !== baseline.commit ? own.base : undefined;
  if (work && base) work = await commitWork(git, snapshot.tree, [work, base], subjectOf(run.request.task));

  const checkout = refs.branch && (await findOtherCheckout(run));
  const { tip, obstacle }: Tip = checkout
    ? { obstacle: `The branch ${run.branch} is checked out in ${checkout}, and was left as it is.` }
    : await tipFor(run, own, work);
  const branch = checkout ? refs.branch : tip;
  // A run that reset away from the baseline keeps its HEAD, or the next save would count the person's edits as deleted.
  const head = (snapshot.dropped ? snapshot.head : work) ?? baseline.commit;
  // HEAD must not be left on a branch that is about to go, and git reads no reflog of a HEAD without a commit.
  if (!branch || !snapshot.head) await git.update(["update-ref", "--no-deref", "-m", OUR_MOVE, "HEAD", head]);
  const stashes = await leftStashes(run);
  const strays = await gatherStrays(run, baseline, { kept: [work, tip], stashes, earlier: refs.strays });
  await moveRefs(run, refs, { branch, private: work === tip ? undefined : work, strays });

  const saved: Saved = {
    work,
    tree: snapshot.tree,
    base,
    tip,
    strays,
    stashes: own.used.length > 0 ? own.used : undefined,
    leftStashes: stashes.length > 0 ? stashes : undefined,
    leftOut: snapshot.leftOut.slice(0, MAX_LEFT_OUT),
    nested: snapshot.nested.length > 0 ? snapshot.nested : undefined,
    dropped: snapshot.dropped ?? run.saved?.dropped,
  };
  return { ...saved, note: noteOn(run, saved, obstacle) };
}

/** The run's change alone, on top of HEAD. */
async function tipFor(run: IsolatedRun, own: Unstashed, work: string | undefined): Promise<Tip> {
  const { worktree } = run;
  // The commits of a run that used a stash entry may hold its lines, even if its files no longer do.
  if (!work || (own.base === worktree.head && own.used.length === 0)) return { tip: work };
  const git = inWorktree(worktree);
  const separated = await separate(worktree, own.base, own.changes, own.stashed);
  const entangled = [...new Set([...separated.entangled, ...own.entangled])];
  if (entangled.length > 0) {
    const reason = "the run's change cannot be separated from your uncommitted edits";
    return { obstacle: `There is no branch: ${reason}, in ${named(run, entangled)}.` };
  }
  const { tree } = separated;
  if (tree === (await treeOf(git, worktree.head))) {
    return { obstacle: "There is no branch: the run changed nothing that is committed." };
  }
  return { tip: await commitWork(git, tree, [worktree.head], await squashedMessage(run, own.base, work)) };
}
