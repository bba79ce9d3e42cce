import { Expander } from "../expand/expander.js";
import { advance, merge } from "../model/merge.js";
import type { Scope } from "../model/scope.js";
import { commonStatus, ended, having, jumping, negate, type State } from "../model/state.js";
import { put } from "../model/table.js";
import { agreed } from "../model/text.js";
import { walkCase, walkIf } from "./branches.js";
import { evaluateTest } from "./conditions.js";
import { walkFor, walkWhile } from "./loops.js";
import type { Node, Syntax } from "./parse.js";
import { withRedirects } from "./redirects.js";
import { inSubshell } from "./scripts.js";
import { walkCommand } from "./simple-command.js";

/** Follows a piece of syntax from one state of the shell, and returns the states that it may leave. */
export async function walk(node: Node, state: State, scope: Scope): Promise<State[]> {
  switch (node.type) {
    case "Script":
    case "CompoundList":
      return walkList(node.commands, state, scope);
    case "BraceGroup":
      return scope.walk(node.body, state, scope);
    case "Command":
      return applyErrexit(await walkCommand(node, state, scope), scope);
    case "AndOr":
      return walkAndOr(node, state, scope);
    case "Pipeline":
      return walkPipeline(node, state, scope);
    case "Subshell":
      return applyErrexit(
        await inSubshell(state, scope, (child) => scope.walk(node.body, child, scope)),
        scope,
      );
    case "Coproc":
      return inBackground(node.body, state, scope);
    case "Redirected":
      return withRedirects(node.redirects, state, scope, (inner) => scope.walk(node.command, inner, scope));
    case "Function":
      return ended(
        {
          ...state,
          functions: put(state.functions, node.name.value, { body: node.body, level: state.level }),
        },
        "ok",
      );
    case "If":
      return walkIf(node, state, scope);
    case "Case":
      return walkCase(node, state, scope);
    case "For":
    case "Select":
      return walkFor(node, state, scope);
    case "While":
    case "ArithmeticFor":
      return walkWhile(node, state, scope);
    case "TestCommand": {
      const expander = new Expander(state, scope);
      const status = await evaluateTest(node.expression, expander);
      return applyErrexit(ended(expander.state, status), scope);
    }
    default: {
      const expander = new Expander(state, scope);
      await expander.skim(node);
      return ended(expander.state, "either");
    }
  }
}

async function walkList(
  statements: readonly Syntax.Statement[],
  state: State,
  scope: Scope,
): Promise<State[]> {
  let states = [state];
  for (const { command, background } of statements) {
    if (states.length === 0) break;
    states = await advance(states, (each) =>
      background ? inBackground(command, each, scope) : scope.walk(command, each, scope),
    );
  }
  return states;
}

async function inBackground(node: Node, state: State, scope: Scope): Promise<State[]> {
  await inSubshell(state, scope, (child) => scope.walk(node, child, scope));
  return ended(state, "ok");
}

async function walkAndOr(
  { commands, operators }: Syntax.AndOr,
  state: State,
  scope: Scope,
): Promise<State[]> {
  const tested = { ...scope, tested: true };
  let states = [state];
  for (const [index, command] of commands.entries()) {
    const step = (each: State): Promise<State[]> =>
      scope.walk(command, each, index === commands.length - 1 ? scope : tested);
    if (index === 0) {
      states = await step(state);
      continue;
    }
    const [runs, skips] =
      operators[index - 1] === "&&" ? (["ok", "failed"] as const) : (["failed", "ok"] as const);
    const outcomes = await advance(having(runs, states), step);
    states = merge([...outcomes, ...having(skips, states), ...jumping(states)]);
  }
  return states;
}

async function walkPipeline(
  { commands, prefixes }: Syntax.Pipeline,
  state: State,
  scope: Scope,
): Promise<State[]> {
  const negated = prefixes.filter(({ type }) => type === "Negation").length % 2 === 1;
  const inner = negated ? { ...scope, tested: true } : scope;
  const [first] = commands;
  const outcomes =
    first && commands.length === 1
      ? await scope.walk(first, state, inner)
      : await pipe(commands, state, inner);
  if (!negated) return outcomes;
  return outcomes.map((each) => (each.jump ? each : { ...each, status: negate(each.status) }));
}

async function pipe(commands: readonly Node[], state: State, scope: Scope): Promise<State[]> {
  let { stdin } = state;
  const stages: State[] = [];
  for (const command of commands) {
    const start = { ...state, stdin, stdout: "" };
    const outcomes = await inSubshell(start, scope, (child) => scope.walk(command, child, scope));
    stdin = agreed(outcomes.map(({ stdout }) => stdout ?? ""));
    stages.push(...outcomes);
  }
  // With `pipefail` any stage decides, so success is certain only if it is for all of them.
  const status = stages.at(-1)?.status === "failed" ? "failed" : commonStatus(stages);
  return applyErrexit(ended(state, status, stdin), scope);
}

/** Under `set -e`, a failure that nothing tests ends the shell. */
function applyErrexit(states: State[], scope: Scope): State[] {
  if (scope.tested) return states;
  return states.flatMap((state) => {
    if (!state.errexit || state.jump) return [state];
    const exits = having("failed", [state]).map((failed): State => ({ ...failed, jump: "exit" }));
    return [...having("ok", [state]), ...exits];
  });
}
