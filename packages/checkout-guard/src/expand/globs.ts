import type { Disk } from "../disk/disk.js";
import { joinPath } from "../disk/paths.js";
import { UNKNOWN } from "../model/text.js";
import { hasWildcard, matches, unescapePattern } from "./patterns.js";

const MAX_MATCHES = 200;

/** The paths that a pattern names, as the shell would list them. Too many become one partly unknown path. */
export async function expandGlob(pattern: string, cwd: string, disk: Disk): Promise<string[]> {
  const segments = pattern.split("/");
  const firstWild = segments.findIndex(hasWildcard);
  if (firstWild < 0) return [];
  const base = segments.slice(0, firstWild).map((segment) => `${unescapePattern(segment)}/`);
  const vague = [`${base.join("") || "./"}${UNKNOWN}`];
  if (joinPath(cwd, base.join("")).includes(UNKNOWN)) return vague;
  // To zsh, and to bash with `globstar`, two stars reach any depth.
  if (disk.forWrites && (disk.uncertain || pattern.includes("**"))) return vague;

  let paths = [base.join("")];
  for (const [index, segment] of segments.slice(firstWild).entries()) {
    const found: string[] = [];
    for (const path of paths.map((each) => (index === 0 ? each : `${each}/`))) {
      if (!hasWildcard(segment)) {
        const literal = path + unescapePattern(segment);
        if ((await disk.kindOf(joinPath(cwd, literal))) !== "absent") found.push(literal);
        continue;
      }
      for (const name of await disk.list(joinPath(cwd, path))) {
        const isHidden = name.startsWith(".") && !segment.startsWith(".") && !disk.globsHidden;
        const matched = isHidden ? false : matches(segment, name);
        if (matched === undefined || found.length > MAX_MATCHES) return vague;
        if (matched) found.push(path + name);
      }
    }
    paths = found;
  }
  return paths;
}
