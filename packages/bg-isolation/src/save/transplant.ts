import type { TreeChange } from "@handrail/git-runner";
import { mergeStates } from "@handrail/worktree-merge";
import type { Worktree } from "../journal/events.js";
import { adminDir, inWorktree } from "../worktree/git.js";
import { diffTrees, isSubmodule, writeTree } from "./trees.js";
import { readVersions } from "./versions.js";

/** A tree with a change made to it. */
interface Transplant {
  tree: string;
  /** What was changed in the target. */
  made: TreeChange[];
  /** Paths that did not merge. They are as the target has them. */
  conflicts: string[];
  /** Paths of the target that are gone because a new file or folder needed their place. */
  displaced: string[];
}

/** Makes `changes` to `target`, which differs from their starting point by `drift`. */
export async function transplant(
  worktree: Worktree,
  changes: TreeChange[],
  target: string,
  drift: TreeChange[],
): Promise<Transplant> {
  const git = inWorktree(worktree);
  const inTarget = new Map(drift.map(({ path, after }) => [path, after]));
  const contested = changes.filter(({ path }) => inTarget.has(path));
  const targets = contested.map(({ path }) => ({ path, before: null, after: inTarget.get(path) ?? null }));
  const { stateOf, store } = await readVersions(git, [...contested, ...targets]);

  const made = changes.filter(({ path }) => !inTarget.has(path));
  const conflicts: string[] = [];
  for (const change of contested) {
    const { path, before, after } = change;
    const current = inTarget.get(path) ?? null;
    const canMerge = !isSubmodule(change) && !isSubmodule({ ...change, after: current });
    const merged =
      canMerge && mergeStates(stateOf(path, before), stateOf(path, current), stateOf(path, after));
    if (merged) made.push({ path, before: current, after: await store(path, merged) });
    else conflicts.push(path);
  }
  const tree = await writeTree(git, adminDir(worktree), target, made);
  const planned = new Set(made.map(({ path }) => path));
  const displaced = (await diffTrees(git, target, tree))
    .map(({ path }) => path)
    .filter((path) => !planned.has(path));
  return { tree, made, conflicts, displaced };
}
