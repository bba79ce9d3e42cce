import type { Stats } from "node:fs";
import { type FileHandle, link, lstat, rename } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { checkPath, fault, hasCode, keepOwner, realPath, tolerate, whenFree } from "@handrail/basics";
import { writeFault } from "../errors.js";
import { makeFolders, syncFolder } from "./folders.js";
import { openTempFile } from "./temp-file.js";

/** Options of {@link writeFileAtomic}. */
export interface AtomicWriteOptions {
  /** The mode of a new file, before the umask. A file that exists keeps its own. Default: `0o666`. */
  mode?: number;
  /** `false` skips the syncs: still all or nothing if the process dies, but not in a power cut. For caches. */
  sync?: boolean;
  /** `false` rejects with `EEXIST` rather than replace a file. */
  overwrite?: boolean;
}

interface Target {
  path: string;
  stats: Stats | undefined;
}

/**
 * Replaces a file all at once: readers, and the disk after a crash, see the old content or the new. Keeps the
 * mode, writes through a symlink, and makes missing parent folders (0700).
 */
export async function writeFileAtomic(
  path: string,
  data: string | Uint8Array,
  options: AtomicWriteOptions = {},
): Promise<void> {
  checkPath("path", path);
  if (typeof data !== "string" && !ArrayBuffer.isView(data)) {
    throw new TypeError(`data must be a string or a Uint8Array, not ${typeof data}.`);
  }
  try {
    const target = await findTarget(resolve(path));
    const dir = dirname(target.path);
    if (target.stats && options.overwrite === false) throw fault("EEXIST", "it exists already.");
    if (target.stats?.isDirectory()) throw fault("EISDIR", "it is a folder.");
    if (target.stats?.isFile() === false) throw fault("EINVAL", "it is not a regular file.");
    if (!target.stats) await makeFolders(dir);
    await replaceWithTempFile(target, data, options);
    if (options.sync !== false) await syncFolder(dir);
  } catch (error) {
    throw writeFault(path, error);
  }
}

async function findTarget(path: string): Promise<Target> {
  const stats = await tolerate(
    whenFree(() => lstat(path)),
    "ENOENT",
  );
  return stats?.isSymbolicLink() ? findTarget(await realPath(path)) : { path, stats };
}

async function replaceWithTempFile(
  target: Target,
  data: string | Uint8Array,
  { mode = 0o666, sync = true, overwrite = true }: AtomicWriteOptions,
): Promise<void> {
  const temp = await whenFree(() => openTempFile(dirname(target.path), target.stats ? 0o600 : mode));
  try {
    try {
      await temp.handle.writeFile(data);
      if (target.stats) await copyAccess(target.stats, temp.handle);
      if (sync) await temp.handle.sync();
    } finally {
      await temp.handle.close();
    }
    await whenFree(() => (overwrite ? rename : placeNew)(temp.path, target.path));
  } finally {
    await whenFree(temp.cleanUp);
  }
}

async function copyAccess(from: Stats, to: FileHandle): Promise<void> {
  // The owner goes first, since changing it clears setuid. Some disks have no modes.
  await keepOwner(to, from.uid, from.gid);
  await tolerate(to.chmod(from.mode & 0o7777), "EPERM", "ENOTSUP", "ENOSYS");
}

async function placeNew(tempPath: string, path: string): Promise<void> {
  try {
    await link(tempPath, path);
  } catch (error) {
    // A disk without hard links, such as FAT, leaves only looking first. Windows says EISDIR there.
    if (!hasCode(error, "EPERM", "ENOTSUP", "ENOSYS", "EISDIR")) throw error;
    if (await tolerate(lstat(path), "ENOENT")) throw fault("EEXIST", "it exists already.");
    await rename(tempPath, path);
  }
}
