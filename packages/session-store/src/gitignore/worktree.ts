import { readFile, realpath, stat } from "node:fs/promises";
import { basename, delimiter, dirname, join, resolve } from "node:path";
import { checkText, exists, ifExists } from "../errors.js";

/** A git worktree, and the folder in which git keeps its state. */
interface Worktree {
  root: string;
  gitDir: string;
}

/**
 * The path of the `.gitignore` at the root of the nearest worktree that holds `dir`, or `null` outside one.
 * Neither `dir` nor the file has to exist.
 */
export async function findNearestGitignore(dir: string): Promise<string | null> {
  checkText("dir", dir);
  const worktree = await findWorktree(await canonical(dir));
  return worktree && join(worktree.root, ".gitignore");
}

/** Searches upwards from a canonical path as git does, without running it. */
export async function findWorktree(start: string): Promise<Worktree | null> {
  const ceilings = process.env.GIT_CEILING_DIRECTORIES?.split(delimiter).filter(Boolean) ?? [];
  for (let root = start; basename(root) !== ".git"; root = dirname(root)) {
    const gitDir = await gitDirOf(root);
    // Git stops at a `.git` file that leads nowhere, but looks past a folder that only has the name.
    if (gitDir && (await exists(join(gitDir, "HEAD")))) return { root, gitDir };
    if (gitDir !== undefined && gitDir !== join(root, ".git")) return null;
    if (dirname(root) === root || ceilings.some((ceiling) => resolve(ceiling) === dirname(root))) return null;
  }
  return null;
}

/** Where the `.git` in `root` leads: `undefined` if there is none, `null` if it is a file that does not say. */
async function gitDirOf(root: string): Promise<string | null | undefined> {
  const dotGit = join(root, ".git");
  const stats = await ifExists(stat(dotGit));
  if (!stats?.isFile()) return stats?.isDirectory() ? dotGit : undefined;
  const pointer = /^gitdir: (.+)/.exec(await readFile(dotGit, "utf8"))?.[1];
  return pointer ? resolve(root, pointer) : null;
}

/** The path of `info/exclude`, which linked worktrees share with the main one. */
export async function excludeFileOf({ gitDir }: Worktree): Promise<string> {
  const commonDir = await ifExists(readFile(join(gitDir, "commondir"), "utf8"));
  return resolve(gitDir, commonDir?.trimEnd() ?? ".", "info", "exclude");
}

/** An absolute path with no symlink in the part that exists. */
export async function canonical(path: string): Promise<string> {
  const absolute = resolve(path);
  const real = await ifExists(realpath(absolute));
  if (real || dirname(absolute) === absolute) return real ?? absolute;
  return join(await canonical(dirname(absolute)), basename(absolute));
}
