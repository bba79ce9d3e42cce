import { UNKNOWN } from "../model/text.js";

/** Joins as the kernel would see it: `..` stays, since it may follow a symlink. An unknown start may be `/`. */
export function joinPath(base: string, path: string): string {
  if (path.startsWith("/") || path.startsWith(UNKNOWN)) return path;
  if (path === "" || path === ".") return base;
  return base.endsWith("/") ? base + path : `${base}/${path}`;
}

/** The usual macOS volume ignores case. */
function fold(path: string): string {
  return process.platform === "darwin" ? path.toLowerCase() : path;
}

/** Whether two resolved paths name the same place. */
export function isSame(a: string, b: string): boolean {
  return fold(a) === fold(b);
}

/** Whether a resolved path is `folder` or lies below it. */
export function isWithin(path: string, folder: string): boolean {
  return fold(`${path}/`).startsWith(fold(folder === "/" ? folder : `${folder}/`));
}
