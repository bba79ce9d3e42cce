import { readdir } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { exists, findCheckout, isInside, realPath } from "@handrail/basics";

/** Above more checkouts than this, a snapshot of each around every command would be too slow. */
export const MAX_CHECKOUTS_BELOW = 8;

/**
 * The folders in which changes to these paths are recorded: the checkout that holds each. A version-controlled home
 * can take minutes to scan, so there it is the first of the agent's own `folders` that holds the path.
 */
export async function workspacesOf(paths: string[], folders: string[]): Promise<string[]> {
  const found = await Promise.all([...new Set(paths)].map((path) => workspaceOf(path, folders)));
  return [...new Set(found.filter((workspace) => workspace !== undefined))];
}

async function workspaceOf(path: string, folders: string[]): Promise<string | undefined> {
  const [checkout, home] = await Promise.all([findCheckout(path), realPath(homedir())]);
  if (!checkout || !isInside(checkout.root, home)) return checkout?.root;
  const [real = path, ...own] = await Promise.all([path, ...folders].map(realPath));
  return own.find((folder) => isInside(checkout.root, folder) && isInside(folder, real));
}

/** The checkouts directly below a folder. */
export async function checkoutsBelow(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  const folders = entries.filter((entry) => entry.isDirectory() && !entry.name.startsWith("."));
  const found = await Promise.all(
    folders.map(async ({ name }) =>
      (await exists(join(folder, name, ".git")).catch(() => false)) ? realPath(join(folder, name)) : [],
    ),
  );
  return found.flat();
}

/** Where an agent that was started in `project` works: the checkout around it, or else the few below it. */
export async function workspacesOfProject(project: string): Promise<string[]> {
  const around = await workspacesOf([project], [project]);
  if (around.length > 0) return around;
  const below = await checkoutsBelow(project);
  return below.length <= MAX_CHECKOUTS_BELOW ? below : [];
}
