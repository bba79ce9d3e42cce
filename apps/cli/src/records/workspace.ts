import { homedir } from "node:os";
import { findCheckout, isInside, realPath, pathWithin as wayDown } from "@handrail/basics";

/**
 * The folder whose changes are recorded for an agent in `cwd`, or null outside a repository. Agents wander, so it
 * is the whole checkout. A version-controlled home can take minutes to scan, so there it is only the project.
 */
export async function findWorkspace(cwd: string, project: string = cwd): Promise<string | null> {
  const root = (await findCheckout(cwd))?.root ?? null;
  if (root === null || !isInside(root, await realPath(homedir()))) return root;
  const [start, here] = await Promise.all([realPath(project), realPath(cwd)]);
  return isInside(start, here) ? start : here;
}

/** The way from a canonical folder to the file that `path` leads to, or null if that is outside it. */
export async function pathWithin(folder: string, path: string): Promise<string | null> {
  return wayDown(folder, await realPath(path)) ?? null;
}
