import { mkdir, open } from "node:fs/promises";
import { dirname, toNamespacedPath } from "node:path";
import { tolerate } from "@handrail/basics";

/** Puts a folder's list of names on disk, without which a synced file can vanish in a power cut. */
export async function syncFolder(dir: string): Promise<void> {
  // Windows and some network disks cannot sync a folder, and nobody can sync one that they may not read.
  const handle = await tolerate(open(dir, "r"), "EISDIR", "EPERM", "EACCES");
  if (!handle) return;
  try {
    await tolerate(handle.sync(), "EINVAL", "ENOTSUP", "EPERM", "EBADF");
  } finally {
    await handle.close();
  }
}

/** Makes a folder and its missing parents, private to the user, and puts their names on disk. */
export async function makeFolders(dir: string): Promise<void> {
  const first = await mkdir(dir, { recursive: true, mode: 0o700 });
  if (first === undefined) return;
  // On Windows, Node gives `first` with the prefix of a long path.
  const { length } = toNamespacedPath(first);
  for (let made = dir; toNamespacedPath(made).length >= length; made = dirname(made))
    await syncFolder(dirname(made));
}
