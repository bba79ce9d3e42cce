import { readFile, realpath, stat } from "node:fs/promises";
import { basename, delimiter, dirname, join, resolve } from "node:path";
import { unlessMissing } from "./errors.js";
import { exists, realPath } from "./paths.js";

/** Where a checkout keeps its parts. All are absolute, with symlinks resolved. */
export interface CheckoutFolders {
  root: string;
  /** Holds this checkout's HEAD and index. */
  gitDir: string;
  /** Holds the objects and branches. It differs from `gitDir` in a linked worktree. */
  commonDir: string;
}

/** Finds the checkout around a path as git would, without the cost of starting git. The path need not exist. */
export async function findCheckout(path: string): Promise<CheckoutFolders | undefined> {
  for (const root of searchedFolders(await realPath(path))) {
    const dotGit = join(root, ".git");
    const stats = await unlessMissing(stat(dotGit));
    if (!stats) continue;
    const named = stats.isFile() ? gitDirNamedBy(await readFile(dotGit, "utf8")) : dotGit;
    if (named && (await exists(resolve(root, named, "HEAD")))) return foldersOf(root, named);
    // Git stops at a `.git` file that leads nowhere, but looks past a folder that only has the name.
    if (stats.isFile()) break;
  }
  return undefined;
}

/** The folders in which git looks for `.git`, from a real path upwards. */
export function* searchedFolders(start: string): Generator<string> {
  const ceilings = (process.env.GIT_CEILING_DIRECTORIES ?? "").split(delimiter).filter(Boolean);
  for (let folder = start; basename(folder) !== ".git"; folder = dirname(folder)) {
    yield folder;
    const parent = dirname(folder);
    if (parent === folder || ceilings.some((ceiling) => resolve(ceiling) === parent)) return;
  }
}

/** The path in the `.git` file of a linked worktree or a submodule. */
export function gitDirNamedBy(gitFile: string): string | undefined {
  return /^gitdir: (.+?)[\r\n]*$/s.exec(gitFile)?.[1];
}

async function foldersOf(root: string, named: string): Promise<CheckoutFolders> {
  const gitDir = await realpath(resolve(root, named));
  const common = await unlessMissing(readFile(join(gitDir, "commondir"), "utf8"));
  return { root, gitDir, commonDir: resolve(gitDir, common?.replace(/[\r\n]+$/, "") ?? ".") };
}
