import { basename, dirname } from "node:path/posix";
import { checkoutAt, submodulesOf } from "../disk/checkouts.js";
import { joinPath } from "../disk/paths.js";
import { hasAny, parseOptions } from "../model/options.js";
import type { Program, Scope } from "../model/scope.js";
import { ended, endedSomehow, type State } from "../model/state.js";
import { UNKNOWN } from "../model/text.js";
import { assign } from "../model/variables.js";
import { inChild, inNewShell } from "../shell/scripts.js";
import { newBranch } from "./branches.js";
import { pathVariable } from "./call.js";
import { clone, init, worktree } from "./repositories.js";
import { revParse } from "./rev-parse.js";
import { asksForHelp, COMMIT_SYNTAX } from "./verbs.js";

const commit: Program = async (args, state, scope) => {
  const options = parseOptions(args, COMMIT_SYNTAX);
  if (!asksForHelp(options) && !hasAny(options, "dry-run short porcelain long")) {
    const gitDir = pathVariable(state, "GIT_DIR");
    const path = gitDir && basename(gitDir) === ".git" ? dirname(gitDir) : (gitDir ?? state.cwd);
    await scope.report({ kind: "commit", operation: "git commit", path });
  }
  return endedSomehow(state);
};

const config: Program = async (args, state, scope) => {
  const { operands } = parseOptions(args, "f|file= type=", true);
  const [key, value] = operands[0] === "set" ? parseOptions(operands.slice(1), "", true).operands : operands;
  if (key && value !== undefined)
    await scope.config.set(key, value, state, args.includes("--global") || args.includes("--system"));
  return endedSomehow(state);
};

const submodule: Program = async (args, state, scope) => {
  const [subcommand, ...rest] = parseOptions(args, "", true).operands;
  if (subcommand !== "foreach") return endedSomehow(state);
  const [text = "", ...words] = parseOptions(rest, "", true).operands;
  const top = await checkoutAt(scope.disk, state.cwd);
  for (const cwd of top ? await submodulesOf(scope.disk, top) : [joinPath(state.cwd, UNKNOWN)]) {
    let inside = assign({ ...state, cwd, ranUnreadCode: true }, "toplevel", [top ?? UNKNOWN], true);
    for (const name of ["GIT_DIR", "GIT_WORK_TREE"]) inside = assign(inside, name, []);
    await runShellCommand(text, words, inside, scope);
  }
  return endedSomehow(state);
};

const forEachRepo: Program = async (args, state, scope) => {
  await inChild(["git", "-C", UNKNOWN, ...parseOptions(args, "config=", true).operands], state, scope);
  return endedSomehow(state);
};

/** A plain look succeeds in any checkout, so `git status && cd elsewhere` is sure to leave. */
const look: Program = async (args, state, { disk }) => {
  const options = parseOptions(args, "n=");
  if (options.operands.length > 0 || hasAny(options, "quiet exit-code check no-index"))
    return endedSomehow(state);
  const inCheckout =
    disk.isGivenRoot(state.cwd) ||
    ((await disk.kindOf(state.cwd)) === "folder" && (await checkoutAt(disk, state.cwd)) !== undefined);
  return ended(state, inCheckout && !pathVariable(state, "GIT_DIR") ? "ok" : "either", UNKNOWN);
};

/** The verbs whose output, status or side effects a later part of the command may depend on. */
export const MODELS = new Map<string, Program>(
  Object.entries({
    init,
    clone,
    worktree,
    commit,
    config,
    submodule,
    status: look,
    log: look,
    diff: look,
    checkout: newBranch,
    switch: newBranch,
    "rev-parse": revParse,
    "for-each-repo": forEachRepo,
  }),
);

/** Runs shell text with arguments appended, as git does for an alias. */
export function runShellCommand(
  text: string,
  args: readonly string[],
  state: State,
  scope: Scope,
): Promise<State[]> {
  return inNewShell(args.length > 0 ? `${text} "$@"` : text, [text, ...args], state, scope);
}
