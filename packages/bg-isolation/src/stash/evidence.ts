import { encodePath, readRawDiff, type TreeChange } from "@handrail/git-runner";
import { ABSENT, readState } from "@handrail/worktree-merge";
import type { Worktree } from "../journal/events.js";
import { bytesOf, readVersions } from "../save/versions.js";
import { inWorktree } from "../worktree/git.js";
import type { StashedFile } from "./judge.js";
import type { StashContent } from "./list.js";

/** Each file of an entry, beside its versions in the baseline, in the run's `tree` and in the person's checkout. */
export async function readStashedFiles(
  worktree: Worktree,
  { parent, changes }: StashContent,
  { baseline, tree }: { baseline: string; tree: string },
): Promise<StashedFile[]> {
  const git = inWorktree(worktree);
  const paths = changes.map(({ path }) => path);
  const since = (id: string): Promise<TreeChange[]> =>
    readRawDiff(git.bytes, ["diff-tree", parent, id], { paths });
  const [toBaseline, toRun] = [await since(baseline), await since(tree)];
  const { contentOf } = await readVersions(git, [...changes, ...toBaseline, ...toRun]);
  const [inBaseline, inRun] = [toBaseline, toRun].map(
    (side) => new Map(side.map((each) => [each.path, each])),
  );
  const files: StashedFile[] = [];
  for (const { path, before, after } of changes) {
    const version = (change: TreeChange | undefined): Buffer =>
      contentOf(path, change ? change.after : before);
    files.push({
      path,
      before: contentOf(path, before),
      stashed: contentOf(path, after),
      baseline: version(inBaseline?.get(path)),
      run: version(inRun?.get(path)),
      checkout: bytesOf(await readState(worktree.root, encodePath(path)).catch(() => ABSENT)),
    });
  }
  return files;
}
