import { tmpdir } from "node:os";
import { resolve } from "node:path";
import { UNKNOWN } from "../model/text.js";
import { fromWindows, toWindows } from "./windows.js";

/** Paths and shells differ there. */
export const ON_WINDOWS = process.platform === "win32";

/** The usual disks of macOS and Windows ignore case. Any other that does is found out by {@link Disk}. */
export const IGNORES_CASE = ON_WINDOWS || process.platform === "darwin";

/** A path that a command or a file holds, in the walk's form, which is POSIX. */
export function toWalk(path: string): string {
  return ON_WINDOWS ? fromWindows(path, tmpdir()) : path;
}

/** A path that the caller gave, absolute and in the walk's form. */
export function fromCaller(path: string): string {
  return ON_WINDOWS ? fromWindows(resolve(toSystem(path))) : resolve(path);
}

/** A path of the walk as the system spells it. */
export function toSystem(path: string): string {
  return (ON_WINDOWS && toWindows(path)) || path;
}

/** Joins as the kernel would see it: `..` stays, since it may follow a symlink. An unknown start may be `/`. */
export function joinPath(base: string, given: string): string {
  const path = toWalk(given);
  if (path.startsWith("/") || path.startsWith(UNKNOWN)) return path;
  if (path === "" || path === ".") return base;
  return base.endsWith("/") ? base + path : `${base}/${path}`;
}

/** Equal for the spellings that a disk may take for one name. */
export function foldName(name: string): string {
  return name.normalize("NFC").toLowerCase();
}

function fold(path: string): string {
  return IGNORES_CASE ? foldName(path) : path;
}

/** Whether two resolved paths name the same place. */
export function isSame(a: string, b: string): boolean {
  return fold(a) === fold(b);
}

/** Whether a resolved path is `folder` or lies below it. */
export function isWithin(path: string, folder: string): boolean {
  return fold(`${path}/`).startsWith(fold(folder === "/" ? folder : `${folder}/`));
}
