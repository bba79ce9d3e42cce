import { joinPath } from "../disk/paths.js";
import { setOf } from "../model/lookup.js";
import { hasAny, type Options, parseOptions, splitAssignment, valuesGiven } from "../model/options.js";
import type { Program, Scope } from "../model/scope.js";
import { endedSomehow, type State } from "../model/state.js";
import { assign } from "../model/variables.js";
import { inChild, inNewShell } from "../shell/scripts.js";
import { noteWrites } from "../writes/targets.js";
import { runLeaf } from "./leaves.js";
import { packageManager } from "./package-scripts.js";
import { WRAPPERS, type Wrapper } from "./wrapper-table.js";

const PACKAGE_MANAGERS = setOf("npm pnpm yarn bun");

/** A wrapper's options, with the command as the operands. Options may follow an operand: `flock file -c text`. */
function parseWrapper(
  { syntax = "", skip = 0, subcommand }: Wrapper,
  args: readonly string[],
): Options | undefined {
  const options = parseOptions(args, syntax, true);
  if (subcommand && !subcommand.test(options.operands[0] ?? "")) return undefined;
  if (options.operands[0] === "-") options.given.set("ignore-environment", options.operands.shift() ?? "");
  for (let skipped = 0; skipped < skip; skipped++) {
    const more = parseOptions(options.operands.slice(1), syntax, true);
    for (const [name, value] of more.given) options.given.set(name, value);
    options.operands = more.operands;
  }
  return options;
}

async function noteOwnWrites(
  { writes, syntax = "" }: Wrapper,
  options: Options,
  args: readonly string[],
  state: State,
  scope: Scope,
): Promise<void> {
  const operand = writes === "operand" ? parseOptions(args, syntax, true).operands[0] : undefined;
  const kind = hasAny(options, "edit") ? "anything" : writes === "operand" ? undefined : writes;
  await noteWrites({ kind, contents: [operand, options.given.get("output")] }, state, scope);
}

function wrap(name: string, wrapper: Wrapper): Program {
  return async (args, start, scope) => {
    const options = parseWrapper(wrapper, wrapper.prepare?.(args, start) ?? args);
    if (!options) return runLeaf(name, args, start, scope);
    if (hasAny(options, "help version idle")) return endedSomehow(start);

    let state: State = { ...start, cwd: joinPath(start.cwd, options.given.get("chdir") ?? "") };
    if (hasAny(options, "ignore-environment")) state = { ...state, inherited: {}, variables: undefined };
    for (const name of valuesGiven(options, "unset")) state = assign(state, name, [], false);
    const words = options.operands;
    const first = words.findIndex((word) => !/^\w+=/.test(word));
    for (const [name, value = ""] of words.slice(0, Math.max(first, 0)).map(splitAssignment)) {
      state = assign(state, name, [value], true);
    }
    const argv = first < 0 ? [] : words.slice(first);
    // A launcher takes `tool@version`.
    if (wrapper.writes === "check" && argv[0]) argv[0] = argv[0].replace(/(?<=.)@[^/]*$/, "");
    const text = options.given.get("command") ?? (wrapper.joins && argv.join(" "));
    const outcomes = await (text ? inNewShell(text, ["sh"], state, scope) : inChild(argv, state, scope));
    if (scope.writes) await noteOwnWrites(wrapper, options, args, start, scope);
    // The wrapper itself may fail.
    return outcomes.map(({ stdout }) => ({ ...start, stdout, status: "either" }));
  };
}

/** The programs that run the command given as their arguments. */
export const WRAPPER_PROGRAMS: Record<string, Program> = Object.fromEntries(
  Object.entries(WRAPPERS).map(([name, wrapper]) => {
    const program = wrap(name, wrapper);
    return [name, PACKAGE_MANAGERS.has(name) ? packageManager(name, program) : program];
  }),
);
