import { joinPath } from "../disk/paths.js";
import { advance } from "../model/merge.js";
import type { Scope } from "../model/scope.js";
import { commonStatus, ended, endedSomehow, type State } from "../model/state.js";
import { lookUp, namesIn } from "../model/table.js";
import { agreed, UNKNOWN } from "../model/text.js";
import { isTooDeep, parseScript, type Syntax, startsTooDeep } from "./parse.js";

/** How deep scripts, `eval` and aliases may nest. */
const MAX_DEPTH = 64;

/** How many programs back we look for the source of unknown code. */
const MAX_FEEDS = 4;

/** The reason given for input that is nested past a limit. */
export const TOO_DEEP = "it is nested too deeply";

/** Walks a parsed script in the current shell. One with errors still runs up to the bad line. */
export async function walkScript(
  script: Syntax.ParsedScript | undefined,
  text: string,
  state: State,
  scope: Scope,
): Promise<State[]> {
  if (!script || isTooDeep(script)) {
    await scope.report({ kind: "limit", reason: TOO_DEEP });
    return endedSomehow(state);
  }
  const outcomes = await scope.walk(script, state, scope);
  const error = script.errors?.[0];
  if (!error) return outcomes;
  const reason = `it does not parse (${error.message})`;
  await scope.report({ kind: "unreadable", reason, text, cwd: state.cwd });
  return [...outcomes, ...endedSomehow(state)];
}

/** What the latest opaque programs were given, which may spell out the code that they wrote: `envsubst <script | sh`. */
async function hintsAtCode({ trail, disk }: Scope): Promise<string> {
  let hints = "";
  for (const { cwd, args, stdin } of trail.feeds.slice(-MAX_FEEDS)) {
    const file = await disk.read(joinPath(cwd, args.at(-1) ?? ""));
    hints += `${args.join(" ")}\n${stdin}\n${file ?? ""}\n`;
  }
  trail.spendOn(hints);
  return hints;
}

/** Parses and walks text in the current shell, as `eval` does. */
export async function walkText(text: string, state: State, scope: Scope): Promise<State[]> {
  scope.trail.spendOn(text);
  if (text.includes(UNKNOWN) && /^[\s\uffff]*$/.test(text)) {
    const reason = "it runs shell code that another program writes";
    await scope.report({ kind: "unreadable", reason, text: await hintsAtCode(scope), cwd: state.cwd });
    scope.disk.uncertain = true;
    return endedSomehow({ ...state, ranUnreadCode: true });
  }
  const script = scope.depth < MAX_DEPTH && !startsTooDeep(text) ? parseScript(text) : undefined;
  return walkScript(script, text, state, { ...scope, depth: scope.depth + 1 });
}

/** Runs `body` in a process of its own, of which only the status and the output come back. */
export async function inSubshell(
  state: State,
  scope: Scope,
  body: (state: State) => State[] | Promise<State[]>,
): Promise<State[]> {
  const outcomes = await body({
    ...state,
    traps: undefined,
    stdout: state.stdout === undefined ? undefined : "",
  });
  for (const outcome of outcomes) {
    let states: State[] = [{ ...outcome, jump: undefined, traps: undefined }];
    for (const signal of namesIn(outcome.traps)) {
      states = await advance(states, (each) => walkText(lookUp(outcome.traps, signal) ?? "", each, scope));
    }
  }
  return ended(state, commonStatus(outcomes), agreed(outcomes.map(({ stdout }) => stdout ?? "")));
}

/** Runs text in a new shell, which sees only exported variables. `args` starts with `$0`. */
export function inNewShell(
  text: string,
  args: readonly string[],
  state: State,
  scope: Scope,
  errexit = false,
): Promise<State[]> {
  const fresh = { level: state.level + 1, args, errexit, allexport: false, directoryStack: [] };
  return inSubshell(state, scope, (child) =>
    walkText(text, { ...child, ...fresh }, { ...scope, tested: false }),
  );
}

/** Runs a program as a child process, which cannot change the shell that started it. */
export function inChild(argv: readonly string[], state: State, scope: Scope): Promise<State[]> {
  return inSubshell(state, scope, (child) => scope.execute(argv, child, scope));
}
