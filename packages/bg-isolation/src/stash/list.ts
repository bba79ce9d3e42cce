import type { TreeChange } from "@handrail/git-runner";
import type { Stash, Worktree } from "../journal/events.js";
import { isIn } from "../journal/run.js";
import { diffTrees } from "../save/trees.js";
import { type Git, inWorktree, withWorktreeList } from "../worktree/git.js";

/** What a stash entry holds. */
export interface StashContent {
  /** The commit that it was made on, and that commit's author. */
  parent: string;
  parentAuthor: string;
  /** Its change to tracked files, and its untracked files. */
  changes: TreeChange[];
}

/** The stash, the newest entry first. */
export function listStashes(git: Git): Promise<Stash[]> {
  return git.reflog("refs/stash");
}

/** Reads an entry, also a dropped one. Gives nothing once git has pruned it. */
export async function readStash(git: Git, id: string): Promise<StashContent | undefined> {
  const args = [
    "log",
    "--no-walk=unsorted",
    "--format=%H %ae",
    "--ignore-missing",
    `${id}^1`,
    `${id}^3`,
    "--",
  ];
  const [[parent, parentAuthor = ""] = [], [untracked] = []] = (await git.lines(args)).map((line) =>
    line.split(" "),
  );
  if (!parent) return undefined;
  const added = untracked ? await diffTrees(git, await git.text(["mktree"], { input: "" }), untracked) : [];
  const changes = [...(await diffTrees(git, parent, id)), ...added];
  return {
    parent,
    parentAuthor,
    changes: [...new Map(changes.map((change) => [change.path, change])).values()],
  };
}

/** Puts dropped entries back where they were in `order`, which has the newest first. */
export function putBack(worktree: Worktree, dropped: Stash[], order: Stash[]): Promise<void> {
  const git = inWorktree(worktree);
  return withWorktreeList(worktree, async () => {
    const listed = await listStashes(git);
    const missing = dropped.filter((stash) => !isIn(listed, stash));
    const oldest = order.findLastIndex((stash) => isIn(missing, stash));
    // Git adds only at the top, so each newer entry is added again, and only then dropped from its old place.
    for (const stash of order.slice(0, oldest + 1).reverse()) {
      if (!isIn(missing, stash) && !isIn(listed, stash)) continue;
      await git.update([
        "update-ref",
        "--create-reflog",
        "-m",
        stash.message || "stash",
        "refs/stash",
        stash.id,
      ]);
      const place = isIn(listed, stash)
        ? (await listStashes(git)).findLastIndex(({ id }) => id === stash.id)
        : 0;
      if (place > 0) await git.update(["stash", "drop", "--quiet", `stash@{${place}}`]);
    }
  });
}
