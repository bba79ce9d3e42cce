import { encodePath, type StatusEntry } from "@handrail/git-runner";
import type { Git } from "../worktree/git.js";

/** Makes the index match the disk at these entries. Deletions go by name: git will not look behind a new symlink. */
export async function stageEntries(git: Git, entries: StatusEntry[]): Promise<void> {
  await unstage(
    git,
    entries.filter(isDeletion).map(({ path }) => path),
  );
  await stage(
    git,
    entries.filter((entry) => !isDeletion(entry)).map(({ path }) => path),
  );
}

/** Whether a tracked path is no longer on disk. */
export function isDeletion({ kind, worktreeMode }: StatusEntry): boolean {
  return kind !== "untracked" && worktreeMode === null;
}

/** Makes the index match the disk at these paths, ignored or not. */
export function stage(git: Git, paths: string[]): Promise<void> {
  return updateIndex(git, ["--add", "--remove", "--replace"], paths);
}

/** Takes paths out of the index, whatever is on disk. */
export function unstage(git: Git, paths: string[]): Promise<void> {
  return updateIndex(git, ["--force-remove"], paths);
}

async function updateIndex(git: Git, flags: string[], paths: string[]): Promise<void> {
  if (paths.length > 0)
    await git.update(["update-index", ...flags, "-z", "--stdin"], encodePath(`${paths.join("\0")}\0`));
}
