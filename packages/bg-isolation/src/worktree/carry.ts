import type { Stats } from "node:fs";
import { constants, copyFile, lstat, mkdir, readlink, rm, symlink } from "node:fs/promises";
import { posix } from "node:path";
import { unlessMissing } from "@handrail/basics";
import { encodePath, type StatusEntry } from "@handrail/git-runner";
import type { Worktree } from "../journal/events.js";
import { isDeletion } from "../save/stage.js";

/** Untracked files can be a data set, or the rest of a home folder. Past these limits they are reported as unseen. */
const MAX_UNTRACKED_FILES = 20_000;
const MAX_UNTRACKED_BYTES = 256 * 1024 * 1024;

/** The bytes of a path below `root`, for `node:fs`. */
export function locate(root: string, path: string): Buffer {
  return encodePath(`${root}/${path}`);
}

/** Makes the worktree's files like the person's. Nested repositories and submodules cannot come along. */
export async function carryIn(
  worktree: Worktree,
  entries: StatusEntry[],
  signal?: AbortSignal,
): Promise<{ carried: StatusEntry[]; unseen: string[] }> {
  const files = entries.filter(({ path, submodule }) => !submodule && !path.endsWith("/"));
  const tracked = files.filter(({ kind }) => kind !== "untracked");
  const untracked = await withinLimits(
    worktree,
    files.filter(({ kind }) => kind === "untracked"),
  );
  // Removing comes first: it makes room where a file became a folder, and no copy can then go through an old link.
  for (const { path, head } of tracked) {
    if (head) await rm(locate(worktree.path, path), { force: true, recursive: true });
  }
  const carried = new Set([...tracked, ...untracked]);
  await copyFiles(
    worktree,
    [...carried].filter((entry) => !isDeletion(entry)).map(({ path }) => path),
    signal,
  );
  return {
    carried: [...carried],
    unseen: entries.filter((entry) => !carried.has(entry)).map(({ path }) => path),
  };
}

async function withinLimits({ root, prefix }: Worktree, entries: StatusEntry[]): Promise<StatusEntry[]> {
  const isOutside = ({ path }: StatusEntry): number => Number(!path.startsWith(prefix));
  const workspaceFirst = entries.toSorted((a, b) => isOutside(a) - isOutside(b));
  const chosen: StatusEntry[] = [];
  let room = MAX_UNTRACKED_BYTES;
  for (const entry of workspaceFirst.slice(0, MAX_UNTRACKED_FILES)) {
    const size = (await unlessMissing(lstat(locate(root, entry.path))))?.size ?? 0;
    if (size > room) continue;
    room -= size;
    chosen.push(entry);
  }
  return chosen;
}

/** Copies files and links from the checkout to the worktree. One that the person has just deleted is passed over. */
export async function copyFiles(
  { root, path: top }: Worktree,
  paths: string[],
  signal?: AbortSignal,
): Promise<void> {
  for (const path of paths) {
    signal?.throwIfAborted();
    const [from, to] = [locate(root, path), locate(top, path)];
    const stats = await unlessMissing(lstat(from));
    if (!stats?.isFile() && !stats?.isSymbolicLink()) continue;
    await mkdir(locate(top, posix.dirname(path)), { recursive: true });
    await rm(to, { force: true, recursive: true });
    await unlessMissing(copy(from, to, stats));
  }
}

async function copy(from: Buffer, to: Buffer, stats: Stats): Promise<void> {
  return stats.isFile()
    ? copyFile(from, to, constants.COPYFILE_FICLONE)
    : symlink(await readlink(from, "buffer"), to);
}
