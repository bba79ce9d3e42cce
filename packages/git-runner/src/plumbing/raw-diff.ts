import { decodePath } from "../paths/encoding.js";
import { selectPaths } from "../paths/selection.js";
import { type GitObject, objectOf } from "../read/porcelain.js";
import type { RunGit } from "./git.js";

/** A path that the two sides of a comparison hold differently. Null where a side lacks it. */
export interface TreeChange {
  path: string;
  before: GitObject | null;
  after: GitObject | null;
}

const RAW = ["-r", "-z", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules=none"];
const RECORD = /:(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]*)\0/g;

/**
 * Runs a raw diff, such as `["diff-tree", a, b]` or `["diff-index", "--cached", a]`. `paths` are any number of literal
 * files or folders from the repository's root; the default is all.
 */
export async function readRawDiff(
  git: RunGit,
  [verb = "", ...args]: string[],
  { paths, env }: { paths?: readonly string[]; env?: NodeJS.ProcessEnv } = {},
): Promise<TreeChange[]> {
  const selection = paths && selectPaths(paths);
  const output = await git([verb, ...RAW, ...args, "--", ...(selection?.pathspecs ?? [])], { env });
  const changes = Array.from(
    decodePath(output).matchAll(RECORD),
    ([, oldMode, newMode, oldId, newId, path = ""]) => ({
      path,
      before: objectOf(oldMode, oldId),
      after: objectOf(newMode, newId),
    }),
  );
  return selection ? changes.filter(({ path }) => selection.includes(path)) : changes;
}
