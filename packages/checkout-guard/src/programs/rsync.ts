import { basename } from "node:path/posix";
import { joinPath } from "../disk/paths.js";
import { matches } from "../expand/patterns.js";
import { hasAny, parseOptions, valuesGiven } from "../model/options.js";
import type { Program } from "../model/scope.js";
import { runOpaque } from "./opaque.js";

const SYNTAX = "n|dry-run C|cvs-exclude e|rsh= f|filter= exclude= exclude-from= include= files-from= chmod=";

/** `rsync`, as far as `--delete` takes the `.git` out of its destination. */
export const rsync: Program = async (args, state, scope) => {
  const options = parseOptions(args, SYNTAX);
  const deletes = options.all.some(([name]) => /^del(ete|$)/.test(name));
  const spares =
    hasAny(options, "dry-run cvs-exclude filter exclude-from files-from") ||
    valuesGiven(options, "exclude").some((pattern) => matches(pattern.replace(/^\/|\/$/g, ""), ".git"));
  const target = joinPath(state.cwd, options.operands.at(-1) ?? "");
  for (const source of deletes && !spares ? options.operands.slice(0, -1) : []) {
    const folder = source.endsWith("/") ? target : joinPath(target, basename(source));
    await scope.report({ kind: "file", operation: "rsync", path: joinPath(folder, ".git") });
  }
  scope.trail.delayed = true;
  return runOpaque(state, scope);
};
