import type { Stats } from "node:fs";
import { constants, copyFile, lstat, mkdir, open, readlink, rm, symlink } from "node:fs/promises";
import { posix } from "node:path";
import { hasCode, tolerate } from "@handrail/basics";
import { encodePath, type StatusEntry } from "@handrail/git-runner";
import type { Worktree } from "../journal/events.js";
import { isDeletion } from "../save/stage.js";

/** Untracked files can be a data set, or the rest of a home folder. Past these limits they are reported as unseen. */
const MAX_UNTRACKED_FILES = 20_000;
const MAX_UNTRACKED_BYTES = 256 * 1024 * 1024;

/** How reading fails for a file that is gone, is not ours to read or, on Windows, is open in another program. */
export const UNREADABLE = ["ENOENT", "ENOTDIR", "EACCES", "EPERM", "EBUSY"];

/** The bytes of a path below `root`, for `node:fs`. */
export function locate(root: string, path: string): Buffer {
  return encodePath(`${root}/${path}`);
}

/** Makes the worktree's files like the person's. Edits in submodules, and what cannot be read, cannot come along. */
export async function carryIn(
  worktree: Worktree,
  entries: StatusEntry[],
  signal?: AbortSignal,
): Promise<{ carried: StatusEntry[]; unseen: string[] }> {
  const root = sourceOf(worktree);
  const files = entries.filter(({ path, submodule }) => !submodule && !path.endsWith("/"));
  const tracked: StatusEntry[] = [];
  for (const entry of files.filter(({ kind }) => kind !== "untracked")) {
    if (isDeletion(entry) || (await canRead(locate(root, entry.path)))) tracked.push(entry);
  }
  const untracked = await withinLimits(
    worktree,
    files.filter(({ kind }) => kind === "untracked"),
  );
  // Removing comes first: it makes room where a file became a folder, and no copy can then go through an old link.
  for (const { path, head } of tracked) {
    if (head) await rm(locate(worktree.path, path), { force: true, recursive: true });
  }
  const present = [...tracked, ...untracked].filter((entry) => !isDeletion(entry));
  const missed = await copyFiles(
    worktree,
    present.map(({ path }) => path),
    signal,
  );
  const carried = new Set([...tracked, ...untracked.filter(({ path }) => !missed.has(path))]);
  return {
    carried: [...carried],
    unseen: entries.filter((entry) => !carried.has(entry)).map(({ path }) => path),
  };
}

async function withinLimits(worktree: Worktree, entries: StatusEntry[]): Promise<StatusEntry[]> {
  const [root, prefix] = [sourceOf(worktree), worktree.prefix];
  const isOutside = ({ path }: StatusEntry): number => Number(!path.startsWith(prefix));
  const workspaceFirst = entries.toSorted((a, b) => isOutside(a) - isOutside(b));
  const chosen: StatusEntry[] = [];
  let room = MAX_UNTRACKED_BYTES;
  for (const entry of workspaceFirst.slice(0, MAX_UNTRACKED_FILES)) {
    const size = (await tolerate(lstat(locate(root, entry.path)), ...UNREADABLE))?.size ?? 0;
    if (size > room) continue;
    room -= size;
    chosen.push(entry);
  }
  return chosen;
}

/** The checkout that a worktree is filled from. */
export function sourceOf({ root, source }: Worktree): string {
  return source?.root ?? root;
}

/** Copies files and links from the checkout to the worktree, and gives the paths of those that could not be read. */
export async function copyFiles(
  worktree: Worktree,
  paths: string[],
  signal?: AbortSignal,
): Promise<Set<string>> {
  const missed = new Set<string>();
  for (const path of paths) {
    signal?.throwIfAborted();
    const [from, to] = [locate(sourceOf(worktree), path), locate(worktree.path, path)];
    const stats = await tolerate(lstat(from), ...UNREADABLE);
    if (!stats?.isFile() && !stats?.isSymbolicLink()) {
      missed.add(path);
      continue;
    }
    await mkdir(locate(worktree.path, posix.dirname(path)), { recursive: true });
    await rm(to, { force: true, recursive: true });
    await copy(from, to, stats).catch((error: unknown) => {
      if (!hasCode(error, ...UNREADABLE)) throw error;
      missed.add(path);
    });
  }
  return missed;
}

async function copy(from: Buffer, to: Buffer, stats: Stats): Promise<void> {
  return stats.isFile()
    ? copyFile(from, to, constants.COPYFILE_FICLONE)
    : symlink(await readlink(from, "buffer"), to);
}

async function canRead(path: Buffer): Promise<boolean> {
  const stats = await tolerate(lstat(path), ...UNREADABLE);
  if (!stats?.isFile()) return stats !== undefined;
  const file = await tolerate(open(path), ...UNREADABLE);
  await file?.close();
  return file !== undefined;
}
