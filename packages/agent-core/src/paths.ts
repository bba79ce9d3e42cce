import { readlink, realpath, stat } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { findCheckoutRoot } from "@handrail/commit-guard";

const MAX_LINKS = 40;

/** Whether `path` is `folder` or lies below it. */
export function contains(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route.split(sep)[0] !== ".." && !isAbsolute(route);
}

/** Whether anything that we may see is at `path`. */
export function exists(path: string): Promise<boolean> {
  return stat(path).then(
    () => true,
    () => false,
  );
}

/** The folders from the root of the checkout down to `folder`, found without git. Outside one, only `folder`. */
export async function foldersFromCheckoutRoot(folder: string): Promise<string[]> {
  const root = await findCheckoutRoot(folder);
  if (root === null) return [folder];
  const names = relative(root, await realpath(folder))
    .split(sep)
    .filter(Boolean);
  return [root, ...names.map((_, depth) => join(root, ...names.slice(0, depth + 1)))];
}

/** `realpath` for a path whose end is missing. A dangling link is followed too, as a write would follow it. */
export async function followLinks(path: string, links = 0): Promise<string> {
  try {
    return await realpath(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT" || links > MAX_LINKS) throw error;
  }
  const parent = await followLinks(dirname(path), links);
  const here = join(parent, basename(path));
  // This fails for all but a link.
  const target = await readlink(here).catch(() => undefined);
  return target === undefined ? here : followLinks(resolve(parent, target), links + 1);
}
