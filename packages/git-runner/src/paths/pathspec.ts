import { posix } from "node:path";
import { quote } from "@handrail/basics";

// git reads an absent pathspec as "everything".
const MATCH_NOTHING = ":(top,exclude)*";

/** A path from the repository's root in git's own spelling. The root itself is "". */
export function normalizePath(path: string): string {
  const normal = typeof path === "string" && path !== "" ? posix.normalize(path) : null;
  if (normal === null || /^(\/|\.\.(\/|$))|\0/.test(normal)) {
    throw new TypeError(`path must lead down from the repository's root, which is ".", not ${quote(path)}.`);
  }
  const bare = normal.replace(/\/$/, "");
  return bare === "." ? "" : bare;
}

/** A pathspec for exactly this file or folder, named from the repository's root. It works from any subfolder. */
export function literalPathspec(path: string): string {
  return `:(top,literal)${normalizePath(path)}`;
}

/** Pathspecs for exactly these paths. For an empty list that is one pathspec that matches nothing. */
export function literalPathspecs(paths: readonly string[]): string[] {
  return paths.length === 0 ? [MATCH_NOTHING] : paths.map(literalPathspec);
}
