import { lstat, readlink, realpath } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { fault, tolerate, unlessMissing } from "./errors.js";

const MAX_LINKS = 40;

/** The way down from `folder` to `path`, with "/" between its parts: "." for the folder, `undefined` outside it. */
export function pathWithin(folder: string, path: string): string | undefined {
  const way = relative(folder, path);
  const names = way.split(sep);
  return names[0] === ".." || isAbsolute(way) ? undefined : names.join("/") || ".";
}

/** Whether `path` is `folder` or lies below it. Follows no link. */
export function isInside(folder: string, path: string): boolean {
  return pathWithin(folder, path) !== undefined;
}

/** Whether anything, even a dangling link, is at `path`. */
export async function exists(path: string): Promise<boolean> {
  return (await unlessMissing(lstat(path))) !== undefined;
}

/**
 * Where a write to `path` would land: `realpath`, also where the end is missing, out of our sight or a dangling link.
 * Throws `ELOOP` for links that form a loop.
 */
export function realPath(path: string): Promise<string> {
  return follow(resolve(path), MAX_LINKS);
}

async function follow(path: string, linksLeft: number): Promise<string> {
  // UNKNOWN is Wine's answer for a path of over 260 characters.
  const real = await tolerate(realpath(path), "ENOENT", "ENOTDIR", "EACCES", "UNKNOWN");
  if (real !== undefined || dirname(path) === path) return real ?? path;
  const folder = await follow(dirname(path), linksLeft);
  const here = join(folder, basename(path));
  // Whatever the failure, there is no link to follow.
  const target = await readlink(here).catch(() => undefined);
  if (target === undefined) return here;
  if (linksLeft === 0) throw fault("ELOOP", `The symbolic links of ${path} form a loop.`);
  // Not `join`, which would cancel a `..` against a folder that is itself a link.
  return follow(isAbsolute(target) ? target : `${folder}${sep}${target}`, linksLeft - 1);
}
