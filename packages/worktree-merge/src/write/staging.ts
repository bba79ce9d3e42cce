import type { BigIntStats } from "node:fs";
import { type FileHandle, mkdtemp, open, readdir, rename, rm, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { keepOwner, probeProcess, whenFree } from "@handrail/basics";
import type { Step } from "./plan.js";

const PREFIX = ".handrail-write-";

/** Makes a folder for new content and backups. It lies in the root, since a rename cannot cross file systems. */
export function createStaging(root: string): Promise<string> {
  return mkdtemp(join(root, `${PREFIX}${process.pid}-`));
}

/** Hides the folder from git, and writes each step's new content to a file named for the step's index. */
export async function stageAll(staging: string, steps: readonly Step[]): Promise<void> {
  // A kill can leave a file empty, and git would show an empty .gitignore. It never shows a file named .git.
  await writeFile(join(staging, ".git"), "*\n");
  await whenFree(() => rename(join(staging, ".git"), join(staging, ".gitignore")));
  for (const [index, step] of steps.entries()) await stage(join(staging, String(index)), step);
}

async function stage(file: string, { after, found }: Step): Promise<void> {
  if (after.kind === "symlink") await symlink(after.target, file);
  if (after.kind !== "file") return;
  const handle = await open(file, "wx", after.executable ? 0o777 : 0o666);
  try {
    await handle.writeFile(after.content);
    if (found?.isFile()) await inherit(handle, found, after.executable);
    await handle.datasync();
  } finally {
    await handle.close();
  }
}

/** Git records one bit of the mode. The rest, such as the 0600 of a secret, and the owner stay as they were. */
async function inherit(handle: FileHandle, old: BigIntStats, executable: boolean): Promise<void> {
  await keepOwner(handle, Number(old.uid), Number(old.gid));
  const mode = Number(old.mode) & 0o777;
  if (executable === ((mode & 0o100) !== 0)) return handle.chmod(mode);
  // Whoever may read the file may run it.
  return handle.chmod(executable ? mode | 0o100 | ((mode & 0o044) >> 2) : mode & 0o666);
}

/** Removes the folders of writers that were killed. */
export async function removeAbandoned(root: string): Promise<void> {
  for (const name of await readdir(root)) {
    const pid = name.startsWith(PREFIX) && /^(\d+)-\w{6}$/.exec(name.slice(PREFIX.length))?.[1];
    if (pid && probeProcess(Number(pid)) === "gone")
      await rm(join(root, name), { recursive: true, force: true });
  }
}
