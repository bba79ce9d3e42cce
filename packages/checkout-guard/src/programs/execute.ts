import { joinPath } from "../disk/paths.js";
import { parseGitCall } from "../git/call.js";
import { git } from "../git/run.js";
import { isVerb } from "../git/verbs.js";
import type { Program, Scope } from "../model/scope.js";
import { ended, type State } from "../model/state.js";
import { UNKNOWN } from "../model/text.js";
import { valuesOf } from "../model/variables.js";
import { DECLARATION_BUILTINS } from "./declarations.js";
import { DIRECTORY_BUILTINS } from "./directories.js";
import { FILE_PROGRAMS } from "./files.js";
import { FILTER_PROGRAMS } from "./filters.js";
import { find } from "./find.js";
import { FLOW_BUILTINS } from "./flow.js";
import { forgeClient, hub } from "./github.js";
import { programName } from "./names.js";
import { runUnmodelled } from "./opaque.js";
import { PRINTERS } from "./printers.js";
import { READERS } from "./readers.js";
import { runScriptFile, SHELLS, shell, source } from "./shells.js";
import { WRAPPER_PROGRAMS } from "./wrappers.js";
import { parallel, xargs } from "./xargs.js";

const PROGRAMS = new Map<string, Program>(
  Object.entries({
    git,
    hub,
    gh: forgeClient("gh"),
    glab: forgeClient("glab"),
    find,
    xargs,
    parallel,
    source,
    ".": source,
    ...Object.fromEntries([...SHELLS].map((name) => [name, shell])),
    ...DIRECTORY_BUILTINS,
    ...DECLARATION_BUILTINS,
    ...FLOW_BUILTINS,
    ...READERS,
    ...PRINTERS,
    ...FILTER_PROGRAMS,
    ...FILE_PROGRAMS,
    ...WRAPPER_PROGRAMS,
  }),
);

/** The folders that the command itself has put on `PATH`, which is where it keeps scripts of its own. */
function addedToPath(state: State): string[] {
  const [path] = valuesOf(state, "PATH");
  if (path === undefined || path === state.inherited.PATH) return [];
  const inherited = new Set(state.inherited.PATH?.split(":"));
  return path.split(":", 64).filter((folder) => !inherited.has(folder));
}

async function dispatch(argv: readonly string[], state: State, scope: Scope): Promise<State[]> {
  const [path, ...args] = argv;
  if (path === undefined) return ended(state, "ok");
  const name = programName(path);
  const program = PROGRAMS.get(name);
  // `./scripts/test` is not the `test` that we know, but `/usr/bin/env` is `env`.
  if (path.includes("/") && !(program && /^\/(.*\/)?s?bin\/[^/]+$/.test(path))) {
    const outcomes = await runScriptFile(argv, state, scope);
    if (outcomes) return outcomes;
  }
  if (program) return program(args, state, scope);
  if (name.startsWith("git-") && isVerb(name.slice(4))) return git([name.slice(4), ...args], state, scope);
  // An unknown word may well be a wrapper if a program follows it (`$SUDO rm`), or git if a git verb does.
  if (path === UNKNOWN && PROGRAMS.has(args[0] ?? "")) return scope.execute(args, state, scope);
  if (name.includes(UNKNOWN) && isVerb(parseGitCall(args, state)?.verb ?? "")) return git(args, state, scope);

  for (const folder of path.includes("/") ? [] : addedToPath(state)) {
    const outcomes = await runScriptFile([joinPath(folder || ".", path), ...args], state, scope);
    if (outcomes) return outcomes;
  }
  return runUnmodelled(name, state, scope);
}

/** Follows a builtin or program with its expanded arguments, and notes what an unknown output was made from. */
export async function execute(argv: readonly string[], state: State, scope: Scope): Promise<State[]> {
  const { cwd, stdin, stdout } = state;
  if (stdout === undefined) return dispatch(argv, state, scope);
  const { feeds } = scope.trail;
  const before = feeds.length;
  const outcomes = await dispatch(argv, { ...state, stdout: "" }, scope);
  // For a wrapper, the program inside has done so.
  if (feeds.length === before && outcomes.some((outcome) => outcome.stdout === UNKNOWN))
    feeds.push({ cwd, stdin, args: argv.slice(1) });
  return outcomes.map((outcome) => ({ ...outcome, stdout: stdout + (outcome.stdout ?? "") }));
}
