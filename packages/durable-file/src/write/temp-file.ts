import { type FileHandle, lstat, mkdir, open, readdir, rmdir, unlink } from "node:fs/promises";
import { join } from "node:path";
import { codeOf, tolerate } from "@handrail/basics";
import { newOwnedName, ownerOfName } from "../owner/owned-name.js";
import { ownerStatus } from "../owner/owner.js";

// With a folder of their own, files left by a crash are found without listing all of their neighbours.
const TEMP_FOLDER = ".handrail-tmp";
// Git passes over this name at any depth. An ignore file could not hide a writer that is killed while making it.
const UNSEEN = ".git";

/** An open temp file. */
interface TempFile {
  path: string;
  handle: FileHandle;
  /** Removes the file if it is still there, and whatever dead writers left beside it. */
  cleanUp(): Promise<void>;
}

/** Opens a new file below `dir`, named for this process. */
export async function openTempFile(dir: string, mode: number): Promise<TempFile> {
  const name = await newOwnedName();
  const folder = join(dir, TEMP_FOLDER);
  for (;;) {
    const usable = await makePrivateFolder(folder);
    if (usable) await tolerate(mkdir(join(folder, UNSEEN), 0o700), "EEXIST", "ENOENT");
    const path = usable ? join(folder, UNSEEN, name) : `${folder}-${name}`;
    const handle = await tolerate(open(path, "wx", mode), "ENOENT");
    // Another writer has just finished and removed the folder.
    if (!handle) continue;
    const cleanUp = async (): Promise<void> => {
      if (usable && (await removeIfEmpty(folder))) return;
      await tolerate(unlink(path), "ENOENT");
      if (usable) await sweep(folder);
    };
    return { path, handle, cleanUp };
  }
}

/** False when the name is taken by something that is not ours, as can happen in a folder that users share. */
async function makePrivateFolder(folder: string): Promise<boolean> {
  try {
    await mkdir(folder, 0o700);
    return true;
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
    const stats = await tolerate(lstat(folder), "ENOENT");
    if (!stats) return makePrivateFolder(folder);
    return stats.isDirectory() && stats.uid === (process.geteuid?.() ?? stats.uid);
  }
}

async function sweep(folder: string): Promise<void> {
  const files = join(folder, UNSEEN);
  for (const name of (await tolerate(readdir(files), "ENOENT")) ?? []) {
    const owner = ownerOfName(name);
    if (owner && (await ownerStatus(owner)) === "dead") await tolerate(unlink(join(files, name)), "ENOENT");
  }
  await removeIfEmpty(folder);
}

async function removeIfEmpty(folder: string): Promise<boolean> {
  const removal = rmdir(join(folder, UNSEEN))
    .then(() => rmdir(folder))
    .then(() => true);
  return (await tolerate(removal, "ENOENT", "ENOTEMPTY", "EEXIST")) ?? false;
}
