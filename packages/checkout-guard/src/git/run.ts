import { basename, dirname } from "node:path/posix";
import { checkoutAt, submodulesOf } from "../disk/checkouts.js";
import { joinPath } from "../disk/paths.js";
import { hasAny, parseOptions } from "../model/options.js";
import type { Program, Scope } from "../model/scope.js";
import { ended, endedSomehow, type State } from "../model/state.js";
import { UNKNOWN } from "../model/text.js";
import { assign } from "../model/variables.js";
import { parseWords } from "../shell/parse.js";
import { inChild, inNewShell } from "../shell/scripts.js";
import { gitWrites } from "../writes/git.js";
import { forgetContents, noteWrites, widen } from "../writes/targets.js";
import { branchesMadeBy, newBranch } from "./branches.js";
import { type GitCall, parseGitCall, pathVariable, workTreeOf } from "./call.js";
import { reportEffects } from "./effects.js";
import { clone, init, worktree } from "./repositories.js";
import { revParse } from "./rev-parse.js";
import { asksForHelp, COMMIT_SYNTAX, isVerb } from "./verbs.js";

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
    let inside = assign({ ...state, cwd, clouded: true }, "toplevel", [top ?? UNKNOWN], true);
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

/** Verbs of which more matters than whether they rewrite the checkout that they run in. */
const MODELS = new Map<string, Program>(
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
function runShellCommand(
  text: string,
  args: readonly string[],
  state: State,
  scope: Scope,
): Promise<State[]> {
  return inNewShell(args.length > 0 ? `${text} "$@"` : text, [text, ...args], state, scope);
}

/** The process in which git runs a `!` alias: at the top of the work tree, with its paths made absolute. */
async function atTop(state: State, scope: Scope): Promise<State> {
  if (state.cwd.includes(UNKNOWN)) return state;
  const cwd = pathVariable(state, "GIT_WORK_TREE") ?? (await checkoutAt(scope.disk, state.cwd)) ?? state.cwd;
  let moved = { ...state, cwd };
  for (const name of ["GIT_DIR", "GIT_WORK_TREE"] as const) {
    const path = pathVariable(state, name);
    if (path) moved = assign(moved, name, [path]);
  }
  return moved;
}

async function runAlias(
  { verb, args, state }: GitCall,
  scope: Scope,
  seen: readonly string[],
): Promise<State[]> {
  // git refuses a loop of aliases.
  if (seen.includes(verb) || scope.trail.exhausted) return ended(state, "failed");
  scope.trail.spend(seen.length * args.length + seen.length);
  const meaning = verb.includes(UNKNOWN) ? UNKNOWN : await scope.config.alias(verb, state);
  if (meaning === undefined || meaning === UNKNOWN) widen("anything", state, scope);
  if (meaning === undefined) return endedSomehow(state);
  if (meaning === UNKNOWN) {
    const path = await workTreeOf(state, scope.disk);
    const doubt = "what that git command or alias does could not be worked out";
    if (path) await scope.report({ kind: "rewrite", operation: `git ${verb}`, path, doubt });
    return endedSomehow(state);
  }
  if (meaning.startsWith("!"))
    return runShellCommand(meaning.slice(1), args, await atTop(state, scope), scope);
  return runGit([...parseWords(meaning).map(({ value }) => value), ...args], state, scope, [...seen, verb]);
}

async function runGit(
  args: readonly string[],
  start: State,
  scope: Scope,
  seen: readonly string[],
): Promise<State[]> {
  const call = parseGitCall(args, start);
  if (!call) return endedSomehow(start);
  const { verb, state } = call;
  if (!isVerb(verb)) return call.args[0] === "--help" ? endedSomehow(state) : runAlias(call, scope, seen);
  await scope.report({ kind: "git", ...call });
  const written = scope.writes ? await noteWrites(await gitWrites(call, scope), state, scope) : [];
  await reportEffects(call, scope);
  await forgetContents(written, scope);
  const outcomes = await (MODELS.get(verb)?.(call.args, state, scope) ?? endedSomehow(state));
  for (const name of branchesMadeBy(call)) scope.trail.newBranches.add(name);
  return outcomes;
}

/** `git`: reports what the call would do, and to which folder. */
export const git: Program = async (args, state, scope) => {
  const outcomes = await runGit(args, state, scope, []);
  return outcomes.map(({ status, stdout }) => ({
    ...state,
    status: scope.writes ? "either" : status,
    stdout,
  }));
};
