import { joinPath, toWalk } from "../disk/paths.js";
import { parseGitCall } from "../git/call.js";
import { git } from "../git/run.js";
import { isVerb } from "../git/verbs.js";
import type { Program, Scope } from "../model/scope.js";
import { ended, type State } from "../model/state.js";
import { UNKNOWN } from "../model/text.js";
import { valuesOf } from "../model/variables.js";
import { isChecker } from "../writes/checks.js";
import { widen } from "../writes/targets.js";
import { DECLARATION_BUILTINS } from "./declarations.js";
import { DIRECTORY_BUILTINS } from "./directories.js";
import { find } from "./find.js";
import { FLOW_BUILTINS } from "./flow.js";
import { INPUT_BUILTINS } from "./input.js";
import { LEAVES, runLeaf } from "./leaves.js";
import { isInstalled, isLauncher, isProjectsOwn, programName } from "./names.js";
import { runScriptFile, SHELLS, shell, source } from "./shells.js";
import { WINDOWS_SHELLS } from "./windows-shells.js";
import { WRAPPER_PROGRAMS } from "./wrappers.js";
import { parallel, xargs } from "./xargs.js";

/** The builtins, and the programs that run others. Each notes by itself what it writes. */
const RUNNERS = new Map<string, Program>(
  Object.entries({
    git,
    find,
    xargs,
    parallel,
    source,
    ".": source,
    ...Object.fromEntries([...SHELLS].map((name) => [name, shell])),
    ...DIRECTORY_BUILTINS,
    ...DECLARATION_BUILTINS,
    ...FLOW_BUILTINS,
    ...INPUT_BUILTINS,
    ...WINDOWS_SHELLS,
    ...WRAPPER_PROGRAMS,
  }),
);

function isModelled(name: string): boolean {
  return RUNNERS.has(name) || LEAVES.has(name);
}

/** The folders that the command itself has put on `PATH`, which is where it keeps scripts of its own. */
function addedToPath(state: State): string[] {
  const [path] = valuesOf(state, "PATH");
  if (path === undefined || path === state.inherited.PATH) return [];
  const inherited = new Set(state.inherited.PATH?.split(":"));
  return path.split(":", 64).filter((folder) => !inherited.has(folder));
}

/** The file that a name stands for, if it is in one of those folders. */
async function findAdded(name: string, state: State, { disk }: Scope): Promise<string | undefined> {
  for (const folder of addedToPath(state)) {
    const path = joinPath(joinPath(state.cwd, folder), name);
    if ((await disk.kindOf(path)) === "file") return path;
  }
  return undefined;
}

async function dispatch(argv: readonly string[], state: State, scope: Scope): Promise<State[]> {
  const [program, ...args] = argv;
  if (program === undefined) return ended(state, "ok");
  const path = toWalk(program);
  const name = programName(path);
  const hasFolder = path.includes("/");
  const isKnown = isLauncher(path) ? isChecker(name) : isInstalled(path, scope.start) && isModelled(name);
  if (hasFolder && !isKnown) {
    const outcomes = await runScriptFile(argv, state, scope);
    if (outcomes) return outcomes;
  }
  const shadow =
    hasFolder || (isModelled(name) && !scope.writes) ? undefined : await findAdded(path, state, scope);
  if (shadow) return dispatch([shadow, ...args], state, scope);
  const own = isProjectsOwn(path, scope.start);
  const runner = RUNNERS.get(name);
  if (runner && own) widen("anything", state, scope);
  if (runner) return runner(args, state, scope);
  if (name.startsWith("git-") && isVerb(name.slice(4))) return git([name.slice(4), ...args], state, scope);
  if (name.includes(UNKNOWN)) widen("anything", state, scope);
  // An unknown word may well be a wrapper if a program follows it (`$SUDO rm`), or git if a git verb does.
  if (path === UNKNOWN && isModelled(args[0] ?? "")) return scope.execute(args, state, scope);
  if (name.includes(UNKNOWN) && isVerb(parseGitCall(args, state)?.verb ?? "")) return git(args, state, scope);
  return runLeaf(name, args, state, scope, own);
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
