import { checkoutAt } from "../disk/checkouts.js";
import type { Program, Scope } from "../model/scope.js";
import { ended, endedSomehow, type State } from "../model/state.js";
import { UNKNOWN } from "../model/text.js";
import { assign } from "../model/variables.js";
import { parseWords } from "../shell/parse.js";
import { gitWrites } from "../writes/git.js";
import { forgetContents, noteWrites, widen } from "../writes/targets.js";
import { branchesMadeBy } from "./branches.js";
import { type GitCall, parseGitCall, pathVariable, workTreeOf } from "./call.js";
import { MODELS, runShellCommand } from "./models.js";
import { reportRewrites } from "./rewrites.js";
import { isVerb } from "./verbs.js";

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
  await reportRewrites(call, scope);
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
