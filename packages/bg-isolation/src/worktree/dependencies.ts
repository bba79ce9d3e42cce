import { constants, type Dirent } from "node:fs";
import { copyFile, lstat, mkdir, readdir, readlink, realpath, rm, stat, symlink } from "node:fs/promises";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { exists, isInside, pathWithin, tolerate, unlessMissing } from "@handrail/basics";
import { UNREADABLE } from "./carry.js";

/**
 * The way to a folder of installed packages that work from any path. A Python environment, for one, names its own.
 * A rule such as `node_modules/*` makes git report what is in the folder, and not the folder.
 */
const DEPENDENCY_FOLDER = /^(.*?\/)??node_modules(?=\/|$)/s;
const AT_ONCE = 32;

interface Copy {
  /** The tops of the checkout and of the worktree. */
  from: string;
  to: string;
  signal: AbortSignal;
}

/** Copies the dependency folders among the checkout's `ignored` paths into the worktree, and gives their paths. */
export async function copyDependencies(ignored: string[], copy: Copy): Promise<string[]> {
  const copied: string[] = [];
  for (const path of new Set(ignored.flatMap((each) => DEPENDENCY_FOLDER.exec(each)?.[0] ?? []))) {
    const target = join(copy.to, path);
    const isLink = (await unlessMissing(lstat(target)))?.isSymbolicLink();
    if (isLink || !(await exists(dirname(target)))) continue;
    // Through a link, the run would write into the person's own.
    const source = await tolerate(realpath(join(copy.from, path)), ...UNREADABLE);
    if (!source || !(await stat(source)).isDirectory()) continue;
    await copyFolder(source, target, copy);
    copied.push(`${path}/`);
  }
  return copied;
}

/** Files are cloned where the disk can. They are never hard links, through which a run would change the person's. */
async function copyFolder(source: string, target: string, copy: Copy): Promise<void> {
  // What is there already is tracked or included, and stays.
  const isNew = !(await exists(target));
  const hasFiles = isNew && process.platform === "darwin" && (await cloneOnMac(source, target, copy.signal));
  const visit = async ([from, to, entry]: [string, string, Dirent?]): Promise<void> => {
    const there = isNew ? undefined : await unlessMissing(lstat(to));
    if (there && !(there.isDirectory() && (entry?.isDirectory() ?? true))) return;
    if (entry?.isSymbolicLink()) return copyLink(from, to, source, copy);
    if (entry && !entry.isDirectory()) {
      return entry.isFile() && !hasFiles ? copyFile(from, to, constants.COPYFILE_FICLONE) : undefined;
    }
    await mkdir(to, { recursive: true });
    for (const inner of await readdir(from, { withFileTypes: true })) {
      waiting.push([join(from, inner.name), join(to, inner.name), inner]);
    }
  };
  const waiting: [string, string, Dirent?][] = [[source, target]];
  while (waiting.length > 0) {
    copy.signal.throwIfAborted();
    const batch = waiting.splice(-AT_ONCE).map((job) => tolerate(visit(job), ...UNREADABLE));
    // All are awaited, so that a clean-up never races with a copy.
    for (const result of await Promise.allSettled(batch))
      if (result.status === "rejected") throw result.reason;
  }
}

/** Node cannot clone a file on macOS, and `cp` can. */
async function cloneOnMac(source: string, target: string, signal: AbortSignal): Promise<boolean> {
  const { runProcess } = await import("@handrail/process-tree");
  const { exitCode } = await runProcess("/bin/cp", ["-cRP", source, target], { signal });
  if (exitCode !== 0) await rm(target, { recursive: true, force: true });
  return exitCode === 0;
}

/** A link to a package of the checkout leads to the worktree's, and one that leads elsewhere still leads there. */
async function copyLink(link: string, copyPath: string, folder: string, { from, to }: Copy): Promise<void> {
  const text = await readlink(link);
  const leadsTo = resolve(dirname(link), text);
  const way = pathWithin(from, leadsTo);
  const staysTrue = !isAbsolute(text) && (isInside(folder, leadsTo) || (way && isInside(from, folder)));
  const target = staysTrue ? text : way ? join(to, way) : leadsTo;
  // On Windows, a junction is the one link that needs no privilege.
  const isFolder = (await stat(link).catch(() => undefined))?.isDirectory();
  await rm(copyPath, { force: true });
  await symlink(target, copyPath, isFolder ? "junction" : "file");
}
