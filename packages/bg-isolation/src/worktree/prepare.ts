import { join } from "node:path";
import type { StatusEntry } from "@handrail/git-runner";
import { privateRef } from "../journal/describe.js";
import type { Baseline } from "../journal/events.js";
import type { IsolatedRun } from "../journal/state.js";
import { commitPrivately } from "../save/commit.js";
import { isCovered } from "../save/snapshot.js";
import { isNested, stageEntries } from "../save/stage.js";
import { treeOf } from "../save/trees.js";
import type { Contents } from "./create.js";
import { inWorktree } from "./git.js";
import { runSetup } from "./setup.js";

/** Runs the set-up, and then fixes what the run starts from, so that none of it can be taken for the run's work. */
export async function prepareWorktree(
  run: IsolatedRun,
  { carried, included }: Contents,
  signal: AbortSignal,
): Promise<Baseline> {
  const { worktree, request } = run;
  const git = inWorktree(worktree);
  await stageEntries(git, carried);
  if (request.setup) await runSetup(request.setup, join(worktree.path, worktree.prefix), signal);
  const entries = request.setup || included.length > 0 ? (await git.status({ ignored: true })).entries : [];

  const withheld = new Set(entries.filter(({ kind }) => kind === "ignored").map(({ path }) => path));
  for (const path of included) if (!isCovered(withheld, path)) withheld.add(path);
  const made = entries.filter((entry) => !isNested(entry) && !isCovered(withheld, entry.path));
  if (run.saved?.work && run.baseline) return keepBaseline(run, run.baseline, [...withheld], made);

  await stageEntries(git, made);
  const commit = carried.length + made.length > 0 ? await commitBaseline(run) : worktree.head;
  return { commit, withheld: [...withheld] };
}

/**
 * Commits the index privately, and detaches HEAD at it. So `git commit -a` in the run cannot put the person's edits on
 * the branch, and `git reset --hard` cannot turn their removal into the run's work.
 */
async function commitBaseline({ worktree, runId }: IsolatedRun): Promise<string> {
  const git = inWorktree(worktree);
  const tree = await git.text(["write-tree"]);
  if (tree === (await treeOf(git, worktree.head))) return worktree.head;
  const commit = await commitPrivately(git, tree, [worktree.head], "Uncommitted edits from before the run");
  await git.update(
    ["update-ref", "--no-deref", "--stdin"],
    `update ${privateRef(runId)} ${commit}\nupdate HEAD ${commit}\n`,
  );
  return commit;
}

/** A resumed run's files already hold what its first set-up changed, so the second's changes are taken back or withheld. */
async function keepBaseline(
  { worktree }: IsolatedRun,
  baseline: Baseline,
  withheld: string[],
  made: StatusEntry[],
): Promise<Baseline> {
  if (made.length > 0) await inWorktree(worktree).bytes(["read-tree", "--reset", "-u", "HEAD"]);
  const added = made.filter(({ kind }) => kind === "untracked").map(({ path }) => path);
  return { commit: baseline.commit, withheld: [...new Set([...baseline.withheld, ...withheld, ...added])] };
}
