import { readlink, realpath } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, posix, relative, resolve, sep } from "node:path";
import { encodePath } from "@handrail/git-runner";
import { hasCode } from "./files.js";
import type { Location } from "./locate.js";

// Inside this package a path starts at the checkout's root, which is ".", and has "/" between its parts.

const MAX_LINKS = 40;

/** What to hand to the file system for a path, whatever its encoding. */
export function onDisk(root: string, path: string): Buffer {
  return encodePath(`${root}/${path}`);
}

/** The folders above a path, outermost first and without the root. */
export function parentsOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}

/** A test for being one of `paths`, or inside one of them. */
export function within(paths: Iterable<string>): (path: string) => boolean {
  const known = new Set(paths);
  if (known.size === 0) return () => false;
  return (path) => known.has(".") || known.has(path) || parentsOf(path).some((parent) => known.has(parent));
}

/** The path of an absolute location, or `undefined` if it lies outside `root`. */
export function pathOf(root: string, location: string): string | undefined {
  const path = relative(root, location).split(sep).join("/");
  return path === ".." || path.startsWith("../") || isAbsolute(path) ? undefined : path || ".";
}

/** Paths as the caller sees them: from the workspace, each once, sorted. */
export function forCaller({ prefix }: { prefix: string }, paths: Iterable<string>): string[] {
  return [...new Set(paths)].map((path) => posix.relative(`/${prefix}`, `/${path}`)).sort();
}

/** The path that a caller's name stands for, or `undefined` outside the checkout. A link is not followed. */
export async function fromCaller(location: Location, name: string): Promise<string | undefined> {
  const absolute = resolve(location.workspace, name);
  const path = pathOf(location.root, join(await resolveLinks(dirname(absolute)), basename(absolute)));
  return path ?? pathOf(location.root, await resolveLinks(absolute));
}

/** Like `realpath`, for a location that need not exist yet. */
export async function resolveLinks(location: string, linksLeft = MAX_LINKS): Promise<string> {
  try {
    return await realpath(location);
  } catch (error) {
    if (!hasCode(error, "ENOENT", "ENOTDIR", "ELOOP", "EACCES")) throw error;
  }
  if (dirname(location) === location) return location;
  const folder = await resolveLinks(dirname(location), linksLeft);
  // Whatever the failure, there is no link to follow.
  const target = await readlink(location).catch(() => undefined);
  if (target === undefined || linksLeft === 0) return join(folder, basename(location));
  return resolveLinks(resolve(folder, target), linksLeft - 1);
}

/** A path in the quoting that git reads on a line and prints in a patch. */
export function quotePath(path: string): string {
  const bytes = encodePath(path).toString("latin1");
  const escaped = bytes.replace(
    /[^ !#-[\]-~]/g,
    (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, "0")}`,
  );
  return escaped === bytes ? path : `"${escaped}"`;
}
