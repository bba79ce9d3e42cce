import { checkoutAt } from "../disk/checkouts.js";
import { joinPath } from "../disk/paths.js";
import { setOf } from "../model/lookup.js";
import { hasAny, type Options, valuesGiven } from "../model/options.js";
import type { Action, Scope } from "../model/scope.js";
import { quote, UNKNOWN } from "../model/text.js";
import { inNewShell } from "../shell/scripts.js";
import { type GitCall, workTreeOf } from "./call.js";
import { borrowedIndex } from "./index-file.js";
import { outputOf } from "./outputs.js";
import { rewriteOptions } from "./verbs.js";

/** The verbs that write the index even where they leave the files alone. */
const WRITES_INDEX = setOf("add stage commit reset restore rm apply read-tree update-index");

function reachOf(verb: string, options: Options): Action["reach"] {
  if (verb === "clean") return valuesGiven(options, "force").length > 1 ? "everything" : undefined;
  return verb === "submodule" || hasAny(options, "recurse-submodules") ? "submodules" : undefined;
}

/** Where a rewriting verb puts its files, which for a few verbs need not be the work tree. */
async function actionOf(
  { verb, args, state }: GitCall,
  options: Options,
  scope: Scope,
): Promise<Action | undefined> {
  const unforced = verb === "clean" && !hasAny(options, "force interactive") && !args.includes(UNKNOWN);
  if (unforced && (await scope.config.requiresForce(state))) return undefined;
  const path = await workTreeOf(state, scope.disk);
  if (path === undefined) return undefined;
  const operation = `git ${verb}`;
  const prefix = verb === "checkout-index" ? options.given.get("prefix") : undefined;
  const directory = verb === "apply" ? options.given.get("directory") : undefined;
  if (prefix !== undefined || directory !== undefined) {
    const top = (await checkoutAt(scope.disk, path)) ?? path;
    return { kind: "write", operation, path: joinPath(top, directory ?? `${prefix}file`) };
  }
  return { kind: "rewrite", operation, path, reach: reachOf(verb, options) };
}

/** Reports the files that one of git's own verbs would change, also through commands that it is told to run. */
export async function reportRewrites(call: GitCall, scope: Scope): Promise<void> {
  const { verb, args, state } = call;
  const output = outputOf(verb, args);
  if (output)
    await scope.report({ kind: "write", operation: `git ${verb}`, path: joinPath(state.cwd, output) });
  const options = rewriteOptions(verb, args);
  const action = options && (await actionOf(call, options, scope));
  if (action) await scope.report(action);
  // Outside a repository, a patch may name any file below the current folder.
  if (verb === "apply" && action?.kind === "rewrite" && !scope.trail.answered) {
    if (!(await checkoutAt(scope.disk, action.path)))
      await scope.report({ ...action, path: `${action.path}/${UNKNOWN}` });
  }
  const borrowed = options || WRITES_INDEX.has(verb) ? await borrowedIndex(state, scope.disk) : undefined;
  if (borrowed) await scope.report({ kind: "rewrite", operation: `git ${verb}`, path: borrowed });
  if (output || action) scope.disk.uncertain = true;

  const commands = options && verb === "rebase" ? valuesGiven(options, "exec") : [];
  if (verb === "bisect" && args[0] === "run") commands.push(args.slice(1).map(quote).join(" "));
  for (const command of commands) await inNewShell(command, ["sh"], state, scope);
}
