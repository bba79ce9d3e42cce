import { Expander } from "../expand/expander.js";
import { matches } from "../expand/patterns.js";
import { advance, merge } from "../model/merge.js";
import type { Scope } from "../model/scope.js";
import { ended, having, jumping, type State } from "../model/state.js";
import type { Syntax } from "./parse.js";

/** Follows each arm of an `if` that its conditions leave open. */
export async function walkIf(node: Syntax.If, state: State, scope: Scope): Promise<State[]> {
  let outcomes: State[] = [];
  let undecided = [state];
  for (const arm of [node, ...node.elif]) {
    const tested = await advance(undecided, (each) =>
      scope.walk(arm.clause, each, { ...scope, tested: true }),
    );
    const taken = await advance(having("ok", tested), (each) => scope.walk(arm.then, each, scope));
    outcomes = merge([...outcomes, ...taken, ...jumping(tested)]);
    undecided = having("failed", tested);
  }
  const rest = await advance(undecided, async (each) =>
    node.else ? scope.walk(node.else, each, scope) : ended(each, "ok"),
  );
  return merge([...outcomes, ...rest]);
}

/** Follows each arm of a `case` that may match. */
export async function walkCase(node: Syntax.Case, start: State, scope: Scope): Promise<State[]> {
  const expander = new Expander(start, scope);
  const subject = await expander.text(node.word);
  let outcomes: State[] = [];
  let undecided = ended(expander.state, "ok");
  let fallingThrough: State[] = [];
  for (const item of node.items) {
    const results: (boolean | undefined)[] = [];
    for (const word of item.pattern) results.push(matches(await expander.pattern(word), subject));
    const entering = results.every((result) => result === false) ? [] : undecided;
    if (results.includes(true)) undecided = [];
    const left = await advance([...entering, ...fallingThrough], (each) =>
      scope.walk(item.body, each, scope),
    );
    fallingThrough = item.terminator === ";&" ? left : [];
    if (item.terminator === ";;&") undecided = merge([...undecided, ...left]);
    else if (item.terminator !== ";&") outcomes = merge([...outcomes, ...left]);
  }
  return merge([...outcomes, ...fallingThrough, ...undecided]);
}
