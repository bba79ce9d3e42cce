import { commonStatus, type State } from "./state.js";
import { lookUp, namesIn, put } from "./table.js";
import { agreed, UNKNOWN } from "./text.js";
import { assign, variableOf } from "./variables.js";

/** Each undecided branch can double the states, so past this many the similar ones are blurred into one. */
const MAX_STATES = 8;

function alike(a: State, b: State): boolean {
  return (Object.keys(a) as (keyof State)[]).every((key) => key === "status" || a[key] === b[key]);
}

function agreedList(a: readonly string[], b: readonly string[]): readonly string[] {
  if (a === b) return a;
  return a.length === b.length ? a.map((value, index) => agreed([value, b[index] ?? ""])) : [UNKNOWN];
}

/** A state that stands for both: what they disagree on is unknown. */
function blur(a: State, b: State): State {
  let state = a;
  for (const name of new Set([...namesIn(a.variables, b.variables), ...namesIn(b.variables, a.variables)])) {
    const [ours, theirs] = [variableOf(a, name), variableOf(b, name)];
    if (ours === theirs) continue;
    state = assign(state, name, agreedList(ours.values, theirs.values), ours.exported || theirs.exported);
  }
  let { functions } = a;
  for (const name of namesIn(b.functions, a.functions)) {
    if (!lookUp(functions, name)) functions = put(functions, name, lookUp(b.functions, name));
  }
  return {
    ...state,
    functions,
    cwd: agreed([a.cwd, b.cwd]),
    directoryStack: agreedList(a.directoryStack, b.directoryStack),
    args: agreedList(a.args, b.args),
    lastArgument: agreed([a.lastArgument, b.lastArgument]),
    errexit: a.errexit && b.errexit,
    ranUnreadCode: a.ranUnreadCode || b.ranUnreadCode,
    stdin: agreed([a.stdin, b.stdin]),
    stdout: a.stdout === b.stdout ? a.stdout : UNKNOWN,
    status: commonStatus([a, b]),
  };
}

function combine(states: readonly State[], belong: (a: State, b: State) => boolean): State[] {
  const groups: State[] = [];
  for (const state of states) {
    const index = groups.findIndex((group) => belong(group, state));
    const group = groups[index];
    if (group) groups[index] = blur(group, state);
    else groups.push(state);
  }
  return groups;
}

/** Drops repeated states and keeps their number bounded, giving up the working directory last. */
export function merge(states: State[]): State[] {
  if (states.length < 2) return states;
  let merged = combine(states, alike);
  if (merged.length > MAX_STATES) merged = combine(merged, (a, b) => a.jump === b.jump && a.cwd === b.cwd);
  if (merged.length > MAX_STATES) merged = combine(merged, (a, b) => a.jump === b.jump);
  return merged;
}

/** Runs `step` from each state that is not jumping, and gathers the outcomes. */
export async function advance(
  states: readonly State[],
  step: (state: State) => Promise<State[]>,
): Promise<State[]> {
  const outcomes: State[] = [];
  for (const state of states) outcomes.push(...(state.jump ? [state] : await step(state)));
  return merge(outcomes);
}

/** One state that stands for all of these, in which whatever they disagree on is unknown. */
export function blurAll(states: readonly State[]): State[] {
  return combine(states, () => true);
}
