import type { Baseline } from "../journal/events.js";
import type { IsolatedRun } from "../journal/run.js";
import { type Git, inWorktree } from "../worktree/git.js";
import { commitWork, subjectOf } from "./commit.js";
import { isCovered, type Snapshot } from "./snapshot.js";
import { treeOf } from "./trees.js";

/** A commit of the whole worktree, above the baseline and the run's own commits. Undefined if the run did nothing. */
export async function commitSnapshot(
  run: IsolatedRun,
  baseline: Baseline,
  snapshot: Snapshot,
  oldTip: string | undefined,
): Promise<string | undefined> {
  const git = inWorktree(run.worktree);
  // A run can commit on its branch and then leave it. A tip that we made by separating holds nothing new.
  const isOurs = oldTip === run.worktree.head || (oldTip === run.saved?.tip && oldTip !== run.saved?.work);
  const parents = await chooseParents(git, baseline, [snapshot.head, isOurs ? undefined : oldTip]);
  const sole = parents.length === 1 ? parents[0] : undefined;
  if (sole === baseline.commit && snapshot.changes.length === 0) return undefined;
  if (sole && sole !== baseline.commit && snapshot.tree === (await treeOf(git, sole))) return sole;
  return commitWork(git, snapshot.tree, parents, subjectOf(run.request.task));
}

async function chooseParents(
  git: Git,
  baseline: Baseline,
  candidates: (string | null | undefined)[],
): Promise<string[]> {
  const ends = candidates.filter((id): id is string => Boolean(id) && id !== baseline.commit);
  if (ends.length === 0 || (await holdsWithheld(git, baseline, ends))) return [baseline.commit];
  return (await git.text(["merge-base", "--independent", baseline.commit, ...new Set(ends)])).split("\n");
}

/** Whether the run committed a file such as `.env` itself. Its history then stays off the branch. */
export async function holdsWithheld(git: Git, baseline: Baseline, ends: string[]): Promise<boolean> {
  if (baseline.withheld.length === 0) return false;
  const args = ["log", "-m", "-z", "--format=", "--name-only", "--no-renames", "--diff-filter=A"];
  const added = await git.paths([...args, "--stdin", "--"], {
    input: `${ends.join("\n")}\n^${baseline.commit}\n`,
  });
  const withheld = new Set(baseline.withheld);
  return added.some((path) => isCovered(withheld, path));
}

/** The task's subject and the messages of the run's own commits, for one commit that stands for them all. */
export async function squashedMessage(run: IsolatedRun, baseline: string, work: string): Promise<string> {
  const args = ["log", "--reverse", "-z", "--format=%B", `${baseline}..${work}`, "--"];
  const messages = (await inWorktree(run.worktree).text(args)).split("\0").map((message) => message.trim());
  return [...new Set([subjectOf(run.request.task), ...messages])].join("\n\n").trim();
}
