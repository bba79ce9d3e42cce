import type { CallOptions } from "../call.js";
import { decodePath } from "../paths/encoding.js";
import { selectPaths } from "../paths/selection.js";
import type { RunGit } from "../plumbing/git.js";
import { parsePorcelain, type StatusReport } from "./porcelain.js";

/** What to report on. */
export interface StatusOptions extends CallOptions {
  /** Literal files or folders, from the repository's root, in place of the subtree. An empty list means nothing. */
  paths?: readonly string[];
  /** Also report ignored files. A folder that a rule ignores is one entry, which ends in "/". */
  ignored?: boolean;
}

// Each of these overrides a setting with which a user could hide or reshape entries.
const STATUS = [
  "status",
  "--porcelain=v2",
  "-z",
  "--branch",
  "--no-ahead-behind",
  "--no-renames",
  "--untracked-files=all",
  "--ignore-submodules=none",
];

/** Asks git for the status, always bounded by a pathspec: the repository may be a whole home folder. */
export async function readStatus(git: RunGit, options: StatusOptions): Promise<StatusReport> {
  const { paths, ignored, ...call } = options;
  const selection = paths === undefined ? undefined : selectPaths(paths);
  const pathspecs = selection?.pathspecs ?? [":(literal)."];
  const args = [...STATUS, ...(ignored ? ["--ignored=matching"] : []), "--", ...pathspecs];
  const report = parsePorcelain(decodePath(await git(args, call)));
  if (!selection) return report;
  return { ...report, entries: report.entries.filter(({ path }) => selection.includes(path)) };
}
