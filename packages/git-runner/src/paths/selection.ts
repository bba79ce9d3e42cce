import { posix } from "node:path";
import { demand } from "@handrail/basics";
import { isUtf8Path } from "./encoding.js";
import { literalPathspecs, normalizePath } from "./pathspec.js";

/** A list of paths in the form that a command line can carry. */
interface Selection {
  /** Covers every path, and perhaps more. */
  pathspecs: string[];
  /** Whether a path in git's answer was asked for. */
  includes(path: string): boolean;
}

// Windows allows 32,767 characters for a whole command line, and git tries each pathspec on each file.
const MAX_PATHSPEC_CHARACTERS = 24_000;

/** Selects any number of paths, in any encoding, by asking git about their folders where it must. */
export function selectPaths(paths: readonly string[]): Selection {
  demand(Array.isArray(paths), "paths", "an array of strings", paths);
  const wanted = new Set(paths.map((path) => normalizePath(path) || "."));
  const above = new Set([...wanted].flatMap(lineage));
  let covering = [...new Set([...wanted].map((path) => lineage(path).find(isUtf8Path) ?? "."))];
  while (literalPathspecs(covering).join(" ").length > MAX_PATHSPEC_CHARACTERS) covering = widen(covering);
  return {
    pathspecs: literalPathspecs(covering),
    includes(path) {
      // An ignored folder or a nested repository is reported in place of the paths inside it.
      const standsForWanted = path.endsWith("/") && above.has(path.slice(0, -1));
      return standsForWanted || lineage(path).some((each) => wanted.has(each));
    },
  };
}

/** The path, then each folder above it, ending with ".". */
function lineage(path: string): string[] {
  return path === "." ? [path] : [path, ...lineage(posix.dirname(path))];
}

/** Replaces the deepest paths by their folders. */
function widen(paths: string[]): string[] {
  const depth = (path: string): number => lineage(path).length;
  const deepest = paths.reduce((most, path) => Math.max(most, depth(path)), 0);
  return [...new Set(paths.map((path) => (depth(path) === deepest ? posix.dirname(path) : path)))];
}
