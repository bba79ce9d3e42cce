import { Expander } from "../expand/expander.js";
import type { Scope } from "../model/scope.js";
import { ended, endedSomehow, type State } from "../model/state.js";
import { lookUp, namesIn } from "../model/table.js";
import { UNKNOWN } from "../model/text.js";
import { assign, restore, valuesOf } from "../model/variables.js";
import { widen } from "../writes/targets.js";
import type { Node, Syntax } from "./parse.js";
import { endAssignments } from "./prefix.js";
import { withRedirects } from "./redirects.js";
import { TOO_DEEP } from "./scripts.js";

/** How often a function is followed into itself. */
const MAX_RECURSION = 4;
const MAX_CALL_DEPTH = 128;

const activeCalls = new WeakMap<Node, number>();

async function applyAssignment(node: Syntax.Assignment, expander: Expander, exported?: true): Promise<void> {
  const { name, value, append, index } = node;
  let values =
    value.type === "ArrayValue" ? await expander.fields(value.elements) : [await expander.text(value)];
  const { state, scope } = expander;
  scope.trail.mentions.push({ cwd: state.cwd, words: values });
  if (index) {
    await expander.skim(index);
    values = [UNKNOWN];
  } else if (append) {
    const before = valuesOf(state, name);
    scope.trail.spend(before.length / 64);
    values = value.type === "ArrayValue" ? before.concat(values) : [(before[0] ?? "") + values.join("")];
  }
  expander.state = assign(expander.state, name, values, exported);
}

/** Expands the words of a command. The assignments of `export` and its like become `name=value` words. */
async function expandArguments(node: Syntax.Command, expander: Expander): Promise<string[]> {
  const argv: string[] = [];
  for (const arg of node.name ? [node.name, ...node.args] : []) {
    if (arg.type === "Word") {
      for (const field of await expander.fields([arg])) argv.push(field);
    } else if (arg.value.type === "Word" && !arg.index) {
      argv.push(`${arg.name}${arg.append ? "+=" : "="}${await expander.text(arg.value)}`);
    } else {
      await applyAssignment(arg, expander);
      if (argv[0] === "export") argv.push(arg.name);
    }
  }
  return argv;
}

async function callFunction(
  body: Node,
  argv: readonly string[],
  state: State,
  scope: Scope,
): Promise<State[]> {
  const active = activeCalls.get(body) ?? 0;
  if (scope.depth >= MAX_CALL_DEPTH) await scope.report({ kind: "limit", reason: TOO_DEEP });
  if (active >= MAX_RECURSION) widen("anything", state, scope);
  if (active >= MAX_RECURSION || scope.depth >= MAX_CALL_DEPTH) return endedSomehow(state);
  activeCalls.set(body, active + 1);
  const entry = { ...state, args: argv.with(0, state.args[0] ?? ""), hidden: undefined };
  const outcomes = await scope.walk(body, entry, { ...scope, depth: scope.depth + 1 });
  activeCalls.set(body, active);
  return outcomes.map((outcome) => {
    let after = outcome;
    for (const name of namesIn(outcome.hidden)) {
      const variable = lookUp(outcome.hidden, name);
      if (variable) after = restore(after, name, variable);
    }
    return {
      ...after,
      args: state.args,
      hidden: state.hidden,
      jump: after.jump === "exit" ? "exit" : undefined,
    };
  });
}

/** Follows one simple command: expansions, assignments, redirections, then the function or program. */
export async function walkCommand(node: Syntax.Command, start: State, scope: Scope): Promise<State[]> {
  const expander = new Expander(start, scope);
  const argv = await expandArguments(node, expander);
  const [name] = argv;
  const assignments = node.prefix.filter((item) => item.type === "Assignment");
  for (const assignment of assignments) {
    await applyAssignment(assignment, expander, name === undefined ? undefined : true);
  }
  scope.trail.mentions.push({ cwd: start.cwd, words: argv });
  if (expander.aborted) return ended({ ...expander.state, jump: "exit" }, "failed");

  const run = async (state: State): Promise<State[]> => {
    if (name === undefined) {
      // `$(<file)` prints the file.
      const prints = assignments.length === 0 && node.redirects.length > 0;
      return ended(state, expander.status, prints ? state.stdin : "");
    }
    const defined = lookUp(state.functions, name);
    const visible = defined && (defined.level ?? state.level) === state.level;
    return visible ? callFunction(defined.body, argv, state, scope) : scope.execute(argv, state, scope);
  };
  const outcomes = await (node.redirects.length > 0
    ? withRedirects(node.redirects, expander.state, scope, run)
    : run(expander.state));
  if (name === undefined) return outcomes;
  const lastArgument = argv.at(-1) ?? name;
  const names = assignments.map((assignment) => assignment.name);
  return outcomes.flatMap((outcome) =>
    endAssignments(names, argv, { start, entry: expander.state, end: { ...outcome, lastArgument } }),
  );
}
