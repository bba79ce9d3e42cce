import { encodePath, type StatusEntry } from "@handrail/git-runner";
import type { Git } from "../worktree/git.js";
import { GITLINK } from "./trees.js";

type Paths = readonly { path: string }[];

/** Makes the index match the disk at these entries. Deletions go by name: git will not look behind a new symlink. */
export async function stageEntries(git: Git, entries: StatusEntry[]): Promise<void> {
  const present = entries.filter((entry) => !isDeletion(entry));
  await unstage(git, entries.filter(isDeletion));
  await stage(git, present);
}

/** Whether a tracked path is no longer on disk. */
export function isDeletion({ kind, worktreeMode }: StatusEntry): boolean {
  return kind !== "untracked" && worktreeMode === null;
}

/** Whether an entry is a submodule or a repository inside ours, whose files git does not look at. */
export function isNested({ path, kind, submodule, worktreeMode }: StatusEntry): boolean {
  return (kind === "untracked" && path.endsWith("/")) || (submodule !== null && worktreeMode === GITLINK);
}

/** Makes the index match the disk at these paths, ignored or not. */
export function stage(git: Git, paths: Paths): Promise<void> {
  return updateIndex(git, ["--add", "--remove", "--replace"], paths);
}

/** Takes paths out of the index, whatever is on disk. */
export function unstage(git: Git, paths: Paths): Promise<void> {
  return updateIndex(git, ["--force-remove"], paths);
}

async function updateIndex(git: Git, flags: string[], paths: Paths): Promise<void> {
  const input = encodePath(paths.map(({ path }) => `${path}\0`).join(""));
  if (paths.length > 0) await git.update(["update-index", ...flags, "-z", "--stdin"], input);
}
