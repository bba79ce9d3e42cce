import { realpath } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import { findCheckoutRoot } from "@handrail/commit-guard";

/**
 * The folder whose changes are recorded for an agent in `cwd`, or null outside a repository. Agents wander, so it
 * is the whole checkout. A version-controlled home can take minutes to scan, so there it is only the project.
 */
export async function findWorkspace(cwd: string, project: string = cwd): Promise<string | null> {
  const root = await findCheckoutRoot(await canonical(cwd));
  if (root === null || (await pathWithin(root, homedir())) === null) return root;
  const start = await canonical(project);
  return (await pathWithin(start, cwd)) === null ? canonical(cwd) : start;
}

/** The way from a canonical folder to the file that `path` leads to, or null if that is outside it. */
export async function pathWithin(folder: string, path: string): Promise<string | null> {
  const way = relative(folder, await canonical(path));
  return way.split(sep)[0] === ".." || isAbsolute(way) ? null : way || ".";
}

/** Resolves symlinks in as much of an absolute path as exists. */
async function canonical(path: string): Promise<string> {
  try {
    return await realpath(path);
  } catch (error) {
    if (dirname(path) === path) throw error;
    return join(await canonical(dirname(path)), basename(path));
  }
}
