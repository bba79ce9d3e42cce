import { mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import { PrivateIndex, type RunGit, readRawDiff, type TreeChange } from "@handrail/git-runner";
import type { Git } from "../worktree/git.js";

/** The mode of a submodule in a tree. */
export const GITLINK = "160000";

/** The id of a commit's tree. */
export function treeOf(git: Git, commit: string): Promise<string> {
  return git.text(["rev-parse", `${commit}^{tree}`]);
}

/** The paths in which two trees or commits differ. */
export async function diffTrees(git: Git, from: string, to: string): Promise<TreeChange[]> {
  return from === to ? [] : readRawDiff(git.bytes, ["diff-tree", from, to]);
}

/** Whether a change is to a submodule. */
export function isSubmodule({ before, after }: TreeChange): boolean {
  return before?.mode === GITLINK || after?.mode === GITLINK;
}

/** Stores the worktree's own index as a tree. A partial clone fetches no blob for it. */
export function writeIndex(git: Git): Promise<string> {
  return git.text(["write-tree", "--missing-ok"]);
}

/** The tree of `target` with the `after` of each change. Its index is built below `scratch`. */
export function writeTree(git: Git, scratch: string, target: string, changes: TreeChange[]): Promise<string> {
  // In a partial clone, an older git's `read-tree` downloads the missing blobs, though it needs none.
  const offline: RunGit = (args, options) =>
    git.bytes(args, { ...options, env: { ...options?.env, GIT_ALLOW_PROTOCOL: "none" } });
  return withScratch(scratch, async (dir) => {
    const index = new PrivateIndex(offline, join(dir, "index"));
    await index.readTree(target);
    await index.stage(changes.map(({ path, after }) => ({ path, object: after })));
    return index.writeTree();
  });
}

/** Runs `action` with a private folder below `parent`, which is removed afterwards. */
export async function withScratch<T>(parent: string, action: (dir: string) => Promise<T>): Promise<T> {
  const dir = await mkdtemp(join(parent, "handrail-"));
  try {
    return await action(dir);
  } finally {
    await rm(dir, { recursive: true, force: true });
  }
}
