import { homedir } from "node:os";
import { findCheckout, isInside, realPath } from "@handrail/basics";

/**
 * The folder whose changes are recorded for an agent in `cwd`, or null outside a repository. Agents wander, so it
 * is the whole checkout. A version-controlled home can take minutes to scan, so there it is only `cwd`.
 */
export async function findWorkspace(cwd: string): Promise<string | null> {
  const root = (await findCheckout(cwd))?.root ?? null;
  return root !== null && isInside(root, await realPath(homedir())) ? realPath(cwd) : root;
}
