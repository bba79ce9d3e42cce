import { basename, dirname, join, posix, resolve, toNamespacedPath } from "node:path";
import { pathWithin, realPath, type Spelling, spell, tolerate } from "@handrail/basics";
import { encodePath } from "@handrail/git-runner";

// Inside this package a path starts at the checkout's root, which is ".", and has "/" between its parts.

/** What it takes to turn a caller's names into paths. */
export interface Place {
  root: string;
  workspace: string;
  spelling: Spelling;
}

/** What to hand to the file system for a path, whatever its encoding. */
export function onDisk(root: string, path: string): string | Buffer {
  const location = `${root}/${path}`;
  return /\p{Surrogate}/u.test(path) ? encodePath(toNamespacedPath(location)) : location;
}

/** The folder that holds a path. */
export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/"))) || ".";
}

/** The folders above a path, outermost first and without the root. */
export function parentsOf(path: string): string[] {
  const parents: string[] = [];
  for (let at = path.indexOf("/"); at >= 0; at = path.indexOf("/", at + 1)) parents.push(path.slice(0, at));
  return parents;
}

/** A test for being one of `paths`, or inside one of them. */
export function within(paths: Iterable<string> = []): (path: string) => boolean {
  const known = new Set(paths);
  if (known.size === 0 || known.has(".")) return () => known.size > 0;
  return (path) => known.has(path) || parentsOf(path).some((parent) => known.has(parent));
}

/** The path of an absolute location as git spells it, or `undefined` if it lies outside the checkout. */
export async function pathIn({ root, spelling }: Place, location: string): Promise<string | undefined> {
  const path = pathWithin(root, location);
  return path && spell(spelling, root, path);
}

/** A path as the caller sees it: from the workspace. */
export function shown({ prefix }: { prefix: string }, path: string): string {
  return prefix === "." ? path : posix.relative(`/${prefix}`, `/${path}`);
}

/** Paths as the caller sees them, each once, sorted. */
export function forCaller(checkout: { prefix: string }, paths: Iterable<string>): string[] {
  return [...new Set(paths)].map((path) => shown(checkout, path)).sort();
}

/** The path that a caller's name stands for, or `undefined` outside the checkout. A link is not followed. */
export async function fromCaller(place: Place, name: string): Promise<string | undefined> {
  const absolute = resolve(place.workspace, name);
  const path = await pathIn(place, join(await followLinks(dirname(absolute)), basename(absolute)));
  return path ?? targetOf(place, absolute);
}

/** The path at which a write to a caller's name would land, or `undefined` outside the checkout. */
export async function targetOf(place: Place, name: string): Promise<string | undefined> {
  return pathIn(place, await followLinks(resolve(place.workspace, name)));
}

async function followLinks(location: string): Promise<string> {
  return (await tolerate(realPath(location), "ELOOP", "ENAMETOOLONG")) ?? location;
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

/** The path of each item. */
export function pathsOf(items: readonly { path: string }[]): string[] {
  return items.map(({ path }) => path);
}

/** Orders items by their paths. */
export function byPath(a: { path: string }, b: { path: string }): number {
  return Number(a.path > b.path) - Number(a.path < b.path);
}
