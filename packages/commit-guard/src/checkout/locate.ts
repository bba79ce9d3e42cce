import { realpath, stat } from "node:fs/promises";
import { basename, delimiter, dirname, join, resolve } from "node:path";
import { ifPresent, inspect, readText } from "./files.js";

/** Where a checkout keeps its parts. All are absolute, with symlinks resolved. */
export interface Location {
  workspace: string;
  root: string;
  gitDir: string;
  commonDir: string;
}

/** Finds the checkout around a folder as git would, but without the cost of starting git. */
export async function locate(folder: string): Promise<Location | undefined> {
  const workspace = await ifPresent(realpath(folder));
  if (workspace === undefined) return undefined;
  const ceilings = (process.env.GIT_CEILING_DIRECTORIES ?? "").split(delimiter).filter(Boolean);
  for (let root = workspace; basename(root) !== ".git"; root = dirname(root)) {
    const gitDir = await gitDirOf(root);
    if (gitDir) {
      const common = await readText(join(gitDir, "commondir"));
      return { workspace, root, gitDir, commonDir: resolve(gitDir, common?.replace(/\r?\n$/, "") ?? ".") };
    }
    if (dirname(root) === root || ceilings.some((ceiling) => resolve(ceiling) === dirname(root))) break;
  }
  return undefined;
}

async function gitDirOf(root: string): Promise<string | undefined> {
  const dotGit = join(root, ".git");
  const stats = await ifPresent(stat(dotGit));
  if (!stats) return undefined;
  const named = stats.isFile() ? /^gitdir: (.*?)\r?\n?$/s.exec((await readText(dotGit)) ?? "")?.[1] : dotGit;
  if (!named || !(await inspect(resolve(root, named, "HEAD")))) return undefined;
  return realpath(resolve(root, named));
}

/** The top of the checkout that holds a folder, or null if there is none. Runs no git. */
export async function findCheckoutRoot(folder: string): Promise<string | null> {
  return (await locate(folder))?.root ?? null;
}
