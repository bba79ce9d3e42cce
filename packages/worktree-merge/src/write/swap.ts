import type { BigIntStats } from "node:fs";
import { copyFile, link, mkdir, readdir, readlink, rename, rmdir, symlink, unlink } from "node:fs/promises";
import { posix } from "node:path";
import { pathKey, whenFree } from "@handrail/basics";
import { type FilePath, inspect, locate, parentsOf } from "../files/path.js";
import { ANY_DISK } from "../files/twins.js";
import type { Step } from "./plan.js";

/** Takes back one system call. None needs free space, so a full disk cannot stop a roll-back. */
export type Undo = () => Promise<unknown>;

/** Puts a step's staged file in place, noting in `undo` how to go back. False if the path changed since the plan. */
export function swapIn(root: string, step: Step, staged: string, undo: Undo[]): Promise<boolean> {
  const { found } = step;
  return found && !found.isDirectory()
    ? replace(root, step, found, staged, undo)
    : create(root, step, staged, undo);
}

/** Replaces or deletes the file or link that was `found`, and keeps it beside the staged file. */
async function replace(
  root: string,
  step: Step,
  found: BigIntStats,
  staged: string,
  undo: Undo[],
): Promise<boolean> {
  const location = locate(root, step.key);
  const backup = `${staged}.old`;
  if (!isUnchanged(found, await inspect(root, step.key))) return false;
  const isDeletion = step.after.kind === "absent";
  // The old file stays in place until the rename, so that the path is never empty.
  if (!isDeletion) await link(location, backup).catch(() => copy(location, backup, found));
  // Whoever keeps the file busy may be saving it, so each try looks again.
  const isSwapped = await whenFree(async () => {
    if (!isUnchanged(found, await inspect(root, step.key))) return false;
    await (isDeletion ? rename(location, backup) : rename(staged, location));
    return true;
  });
  if (isSwapped) undo.push(() => move(backup, location));
  return isSwapped;
}

/** Puts a file where there is nothing, or only empty folders. */
async function create(root: string, step: Step, staged: string, undo: Undo[]): Promise<boolean> {
  const location = locate(root, step.key);
  if (step.twin !== undefined) await removeOldSpelling(root, step.twin, step.key, undo);
  const look = step.twin === undefined ? inspect : inspectIfListed;
  if (!(await makeParents(root, step.key, look, undo))) return false;
  const obstacle = await look(root, step.key);
  if (obstacle && !obstacle.isDirectory()) return false;
  if (obstacle) await removeEmptyTree(root, step.key, undo);
  await move(staged, location);
  undo.push(() => whenFree(() => unlink(location)));
  return true;
}

function move(from: FilePath, to: FilePath): Promise<void> {
  return whenFree(() => rename(from, to));
}

function isUnchanged(old: BigIntStats, now: BigIntStats | undefined): boolean {
  return (
    now?.ino === old.ino && now.mtimeNs === old.mtimeNs && now.size === old.size && now.mode === old.mode
  );
}

/** For file systems without hard links. */
async function copy(from: FilePath, to: string, stats: BigIntStats): Promise<void> {
  return stats.isSymbolicLink() ? symlink(await readlink(from, "buffer"), to) : copyFile(from, to);
}

/** Removes the emptied folders of a path that changes its case, so that they are made again with the new one. */
async function removeOldSpelling(root: string, old: string, key: string, undo: Undo[]): Promise<void> {
  const respelled = parentsOf(old).filter((folder) => !key.startsWith(`${folder}/`));
  for (const folder of respelled.reverse()) {
    const location = locate(root, folder);
    // This fails for a folder that still holds something, which is to stay.
    await rmdir(location).then(
      () => undo.push(() => mkdir(location)),
      () => {},
    );
  }
}

/** On a FUSE disk, the kernel still finds a file under its other spelling for a second after it has gone. */
async function inspectIfListed(root: string, key: string): ReturnType<typeof inspect> {
  const folded = (name: string): string => pathKey(ANY_DISK, Buffer.from(name, "latin1").toString());
  const names = await readdir(locate(root, posix.dirname(key)), "latin1");
  return names.map(folded).includes(folded(posix.basename(key))) ? inspect(root, key) : undefined;
}

async function makeParents(root: string, key: string, look: typeof inspect, undo: Undo[]): Promise<boolean> {
  for (const parent of parentsOf(key)) {
    const stats = await look(root, parent);
    if (stats?.isDirectory()) continue;
    if (stats) return false;
    await mkdir(locate(root, parent));
    undo.push(() => rmdir(locate(root, parent)));
  }
  return true;
}

/** Fails, as `rmdir` does, at anything but folders. */
async function removeEmptyTree(root: string, key: string, undo: Undo[]): Promise<void> {
  const location = locate(root, key);
  const stats = await inspect(root, key);
  const names = stats?.isDirectory() ? await readdir(location, "latin1") : [];
  for (const name of names) await removeEmptyTree(root, `${key}/${name}`, undo);
  await rmdir(location);
  undo.push(() => mkdir(location, Number(stats?.mode)));
}
