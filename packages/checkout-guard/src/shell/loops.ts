import { Expander } from "../expand/expander.js";
import { advance, blurAll, merge } from "../model/merge.js";
import type { Scope } from "../model/scope.js";
import { ended, having, jumping, type State } from "../model/state.js";
import { isExact, UNKNOWN } from "../model/text.js";
import { assign } from "../model/variables.js";
import type { Node, Syntax } from "./parse.js";

/**
 * Rounds of a loop whose end we cannot see. The second shows what the first leaves for it, such as a `cd`. A walk for
 * writes must allow for any number, so its last round takes for unknown whatever a round has changed.
 */
const BLIND_ROUNDS = 2;

/** Runs a loop's body once, and sorts the outcomes into those that go round again and those that leave. */
async function round(body: Node, states: State[], scope: Scope): Promise<{ again: State[]; left: State[] }> {
  const again: State[] = [];
  const left: State[] = [];
  for (const state of await advance(states, (each) => scope.walk(body, each, scope))) {
    if (!state.jump || state.jump === "continue") again.push({ ...state, jump: undefined });
    else left.push(state.jump === "break" ? { ...state, jump: undefined } : state);
  }
  return { again, left };
}

/** Follows a `for` or `select` loop once for each of its words. */
export async function walkFor(
  node: Syntax.For | Syntax.Select,
  start: State,
  scope: Scope,
): Promise<State[]> {
  const expander = new Expander(start, scope);
  const words = node.wordlist ? await expander.fields(node.wordlist) : start.args.slice(1);
  scope.trail.mentions.push({ cwd: start.cwd, words });
  let outcomes: State[] = [];
  let states = ended(expander.state, "ok");
  for (const word of words.flatMap((each) => (isExact(each) ? [each] : Array(BLIND_ROUNDS).fill(each)))) {
    // An unknown list may end here, and `select` may pick any word.
    const skipping = word.includes(UNKNOWN) || node.type === "Select" ? states : [];
    const entering = states.map((state) => assign(state, node.name.value, [word]));
    const { again, left } = await round(node.body, entering, scope);
    outcomes = merge([...outcomes, ...left]);
    states =
      scope.writes && skipping.length > 0 ? blurAll([...again, ...skipping]) : merge([...again, ...skipping]);
  }
  return merge([...outcomes, ...states]);
}

async function testLoop(
  node: Syntax.While | Syntax.ArithmeticFor,
  state: State,
  scope: Scope,
): Promise<State[]> {
  if (node.type === "While") return scope.walk(node.clause, state, { ...scope, tested: true });
  const expander = new Expander(state, scope);
  for (const part of [node.initialize, node.test, node.update]) if (part) await expander.skim(part);
  return ended(expander.state, "either");
}

/** Follows a `while`, `until` or counting loop for as long as it visibly works towards its end. */
export async function walkWhile(
  node: Syntax.While | Syntax.ArithmeticFor,
  start: State,
  scope: Scope,
): Promise<State[]> {
  const until = node.type === "While" && node.kind === "until";
  let outcomes: State[] = [];
  let states = [start];
  let blurred = false;
  for (let rounds = 1; states.length > 0; rounds++) {
    const before = states;
    const tested = await advance(states, (state) => testLoop(node, state, scope));
    const finished = having(until ? "ok" : "failed", tested).flatMap((state) => ended(state, "either"));
    const { again, left } = await round(
      node.body,
      [...having(until ? "failed" : "ok", tested), ...jumping(tested)],
      scope,
    );
    outcomes = merge([...outcomes, ...finished, ...left]);
    const progressing = finished.length === 0 && again.some((state) => hasMovedOn(state, states));
    states = again;
    if (rounds < BLIND_ROUNDS || progressing) continue;
    if (!scope.writes || blurred) break;
    states = blurAll([...before, ...states]);
    blurred = true;
  }
  return merge([...outcomes, ...states]);
}

/** Whether a round has used up input or arguments, or climbed towards `/`. */
function hasMovedOn(state: State, before: readonly State[]): boolean {
  return before.every(
    ({ stdin, args, cwd }) =>
      state.stdin.length < stdin.length || state.args.length < args.length || state.cwd.length < cwd.length,
  );
}
