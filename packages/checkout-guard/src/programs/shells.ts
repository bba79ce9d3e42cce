import { basename } from "node:path/posix";
import { readingOfScript } from "../dialects/readings.js";
import { ON_WINDOWS } from "../disk/paths.js";
import { setOf } from "../model/lookup.js";
import type { Program, Scope } from "../model/scope.js";
import { endedSomehow, type State } from "../model/state.js";
import { UNKNOWN } from "../model/text.js";
import { assign, restore, variableOf } from "../model/variables.js";
import { contentOf } from "../shell/redirects.js";
import { inNewShell, walkText } from "../shell/scripts.js";
import { noteNamed, widen } from "../writes/targets.js";
import { runOpaque } from "./opaque.js";

/** The shells whose language is close enough to bash's. */
export const SHELLS = setOf("sh bash dash ash zsh ksh mksh");

/** A script's text, if there is any that we can read. */
async function loadScript(path: string, state: State, scope: Scope): Promise<string | undefined> {
  const text = readingOfScript(await contentOf(path, state, scope), ON_WINDOWS);
  if (text === UNKNOWN || text.includes("\0")) return undefined;
  scope.trail.addSource(text);
  return text;
}

/** The outcome of a script that we cannot read. */
async function runUnread(args: readonly string[], state: State, scope: Scope): Promise<State[]> {
  if (scope.writes) await noteNamed(args, state, scope);
  widen("anything", state, scope);
  scope.trail.delayed = true;
  return runOpaque(state, scope);
}

/** `sh` and its like, with a script from `-c`, a file or standard input. */
export const shell: Program = async (args, state, scope) => {
  let flags = "";
  let index = 0;
  for (; /^[-+]/.test(args[index] ?? ""); index++) {
    const arg = args[index] ?? "";
    if (arg === "--version" || arg === "--help") return endedSomehow(state);
    if (/^-[^-]/.test(arg)) flags += arg;
    if (/^[-+][^-oO]*[oO]|^--(rcfile|init-file)$/.test(arg) && args[++index] === "errexit") flags += "e";
  }
  const operands = args.slice(index);
  const [first] = operands;
  const errexit = flags.includes("e");
  if (flags.includes("n")) return endedSomehow(state);
  if (flags.includes("c")) {
    return inNewShell(first ?? "", operands.length > 1 ? operands.slice(1) : ["sh"], state, scope, errexit);
  }
  if (first === undefined || flags.includes("s")) {
    return inNewShell(state.stdin, ["sh", ...operands], { ...state, stdin: "" }, scope, errexit);
  }
  const text = await loadScript(first, state, scope);
  return text === undefined
    ? runUnread(operands, state, scope)
    : inNewShell(text, operands, state, scope, errexit);
};

/** `source`, which runs a file in the current shell. */
export const source: Program = async ([path = "", ...args], state, scope) => {
  const text = await loadScript(path, state, scope);
  if (text === undefined) return runUnread(args, { ...state, ranUnreadCode: true }, scope);
  const entry = assign(state, "BASH_SOURCE", [path]);
  const outcomes = await walkText(
    text,
    args.length > 0 ? { ...entry, args: [state.args[0] ?? "", ...args] } : entry,
    scope,
  );
  return outcomes.map((outcome) => ({
    ...restore(outcome, "BASH_SOURCE", variableOf(state, "BASH_SOURCE")),
    args: args.length > 0 ? state.args : outcome.args,
    jump: outcome.jump === "return" ? undefined : outcome.jump,
  }));
};

/** Runs the file that `argv[0]` names, if it is a shell script. */
export async function runScriptFile(
  argv: readonly string[],
  state: State,
  scope: Scope,
): Promise<State[] | undefined> {
  const text = await loadScript(argv[0] ?? "", state, scope);
  if (text === undefined) return undefined;
  // A text file without an interpreter line is run by the shell.
  const interpreter = /^#!(.*)/.exec(text)?.[1]?.trim().split(/\s+/) ?? ["sh"];
  if (!interpreter.some((word) => SHELLS.has(basename(word)))) return undefined;
  const errexit = interpreter.some((word) => /^-[a-z]*e/.test(word));
  return inNewShell(text, argv, state, scope, errexit);
}
