import { decodePath } from "@handrail/git-runner";
import { fromWorkspace, privateRefs } from "../journal/describe.js";
import type { Baseline, Saved } from "../journal/events.js";
import type { IsolatedRun } from "../journal/state.js";
import { type Git, inWorktree } from "../worktree/git.js";
import { clearGitLocks, findOtherCheckout, readRefs } from "../worktree/remove.js";
import { commitWork, subjectOf } from "./commit.js";
import { separate } from "./separate.js";
import { isWithheld, type Snapshot, takeSnapshot } from "./snapshot.js";

const MAX_LEFT_OUT = 100;
const MAX_NAMED_IN_NOTE = 10;

/** Puts the worktree's content on the run's refs. It can be repeated. Unless `isComplete`, the folder holds more. */
export async function saveWork(run: IsolatedRun): Promise<{ saved: Saved; isComplete: boolean }> {
  const { worktree } = run;
  const baseline = run.baseline ?? { commit: worktree.head, withheld: [] };
  const git = inWorktree(worktree);
  await clearGitLocks(worktree);
  const snapshot = await takeSnapshot(worktree, baseline);
  const refs = await readRefs(run);
  const oldTip = refs.get(`refs/heads/${run.branch}`);
  const borrower = oldTip && (await findOtherCheckout(run));

  const work = await commitSnapshot(git, run, baseline, snapshot, oldTip);
  const { tip, obstacle } = borrower
    ? {
        tip: undefined,
        obstacle: `The branch ${run.branch} is checked out in ${borrower}, and was left as it is.`,
      }
    : await branchTip(git, run, baseline, snapshot, work);
  const names = privateRefs(run.runId);
  const wanted = new Map([
    [names.work, work === tip ? undefined : work],
    [names.baseline, work || snapshot.nested.length > 0 ? refs.get(names.baseline) : undefined],
    [`refs/heads/${run.branch}`, borrower ? oldTip : tip],
  ]);
  await moveRefs(git, refs, wanted, work ?? baseline.commit);

  const notes = [
    work && obstacle && `${obstacle} The work is kept on ${names.work}, and can be applied.`,
    snapshot.nested.length > 0 &&
      `Work in a submodule or nested repository (${named(run, snapshot.nested)}) cannot go on a branch, so it stays in ${worktree.path}.`,
  ];
  const note = notes.filter(Boolean).join(" ") || undefined;
  const saved = { work, tip, note, leftOut: snapshot.leftOut.slice(0, MAX_LEFT_OUT) };
  return { saved, isComplete: snapshot.nested.length === 0 };
}

/** A commit of the whole worktree that keeps the run's own commits, or `undefined` if the run did nothing. */
async function commitSnapshot(
  git: Git,
  run: IsolatedRun,
  baseline: Baseline,
  snapshot: Snapshot,
  oldTip: string | undefined,
): Promise<string | undefined> {
  const { tree, head, changes } = snapshot;
  // A run can commit on its branch and then leave it. A tip that we made ourselves holds nothing new.
  const isOurs = oldTip === run.worktree.head || (oldTip === run.saved?.tip && oldTip !== run.saved?.work);
  const ends = [...new Set([baseline.commit, head, isOurs ? null : oldTip])].filter(
    (id) => typeof id === "string",
  );
  let parents =
    ends.length > 1 ? (await git.text(["merge-base", "--independent", ...ends])).split("\n") : ends;
  if (await holdsWithheld(git, baseline, parents)) parents = [baseline.commit];
  const [parent, ...others] = parents;
  if (parent === baseline.commit && others.length === 0) {
    if (changes.length === 0) return undefined;
  } else if (others.length === 0 && tree === (await git.text(["rev-parse", `${parent}^{tree}`])))
    return parent;
  return commitWork(git, tree, parents, subjectOf(run.request.task));
}

/** Whether the run committed a file such as `.env` itself. Its history is then dropped, and its result kept. */
async function holdsWithheld(git: Git, baseline: Baseline, ends: string[]): Promise<boolean> {
  if (baseline.withheld.length === 0 || ends.every((end) => end === baseline.commit)) return false;
  const args = ["log", "-m", "-z", "--format=", "--name-only", "--no-renames", "--diff-filter=A"];
  const added = decodePath(await git.bytes([...args, ...ends, `^${baseline.commit}`, "--"])).split("\0");
  const withheld = new Set(baseline.withheld);
  return added.some((path) => isWithheld(withheld, path));
}

/** The commit for the branch: the run's change alone, on top of HEAD. */
async function branchTip(
  git: Git,
  run: IsolatedRun,
  baseline: Baseline,
  snapshot: Snapshot,
  work: string | undefined,
): Promise<{ tip?: string; obstacle?: string }> {
  const { head } = run.worktree;
  if (!work || baseline.commit === head) return { tip: work };
  const separation = await separate(run.worktree, baseline.commit, snapshot.changes);
  if (separation.status === "entangled") {
    const paths = named(run, separation.paths);
    return {
      obstacle: `There is no branch: the run's change cannot be separated from the uncommitted edits that it started from, in ${paths}.`,
    };
  }
  if (separation.tree === (await git.text(["rev-parse", `${head}^{tree}`]))) {
    return { obstacle: "There is no branch: the run changed nothing that is committed." };
  }
  const subject = subjectOf(run.request.task);
  const history = await git.text([
    "log",
    "--reverse",
    "-z",
    "--format=%B",
    `${baseline.commit}..${work}`,
    "--",
  ]);
  const messages = new Set([subject, ...history.split("\0").map((message) => message.trim())]);
  return { tip: await commitWork(git, separation.tree, [head], [...messages].join("\n\n").trim()) };
}

/** Moves all the refs in one transaction. */
async function moveRefs(
  git: Git,
  current: Map<string, string>,
  wanted: Map<string, string | undefined>,
  resting: string,
): Promise<void> {
  const moves = [...wanted].filter(([name, id]) => id !== current.get(name));
  if (moves.length === 0) return;
  // A crash must not leave the worktree on a branch that is gone.
  if (moves.some(([name, id]) => !id && name.startsWith("refs/heads/"))) {
    await git.update(["update-ref", "--no-deref", "HEAD", resting]);
  }
  const commands = moves.map(([name, id]) =>
    id ? `update ${name} ${id} ${current.get(name) ?? ""}\n` : `delete ${name} ${current.get(name)}\n`,
  );
  await git.update(["update-ref", "--stdin"], commands.join(""));
}

function named({ worktree }: IsolatedRun, paths: string[]): string {
  const shown = fromWorkspace(worktree.prefix, paths.slice(0, MAX_NAMED_IN_NOTE)).join(", ");
  return paths.length > MAX_NAMED_IN_NOTE ? `${shown} and ${paths.length - MAX_NAMED_IN_NOTE} more` : shown;
}
