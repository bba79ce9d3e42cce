import { parseOptions } from "../model/options.js";
import type { Program } from "../model/scope.js";
import { ended, endedSomehow, type State } from "../model/state.js";
import { put } from "../model/table.js";
import { isExact } from "../model/text.js";
import { evaluateArguments } from "../shell/conditions.js";
import { inChild, walkText } from "../shell/scripts.js";

function leave(jump: "exit" | "return"): Program {
  return ([code], state) => {
    if (code === undefined) return [{ ...state, jump }];
    return ended({ ...state, jump }, code === "0" ? "ok" : isExact(code) ? "failed" : "either");
  };
}

function leaveLoop(jump: "break" | "continue"): Program {
  // For `break 2` and `continue 2`, leaving only the innermost loop errs towards seeing more.
  return ([levels = "1"], state) => ended({ ...state, jump: levels === "1" ? jump : "break" }, "ok");
}

const trap: Program = (args, state) => {
  const [text = "", ...signals] = args[0] === "--" ? args.slice(1) : args;
  const traps = signals.reduce((table, signal) => put(table, signal, text === "-" ? "" : text), state.traps);
  return ended({ ...state, traps }, "ok");
};

const exec: Program = async (args, state, scope) => {
  const { operands } = parseOptions(args, "a=", true);
  if (operands.length === 0) return ended(state, "ok");
  return (await inChild(operands, state, scope)).map((outcome): State => ({ ...outcome, jump: "exit" }));
};

/** Prints where programs are. A name will do for the path, since programs are told apart by name, unless it is written to. */
const which: Program = (args, state, { writes }) =>
  writes
    ? endedSomehow(state)
    : ended(state, "either", `${parseOptions(args, "", true).operands.join("\n")}\n`);

const command: Program = (args, state, scope) => {
  const { given, operands } = parseOptions(args, "", true);
  if (given.has("V")) return endedSomehow(state);
  return given.has("v") ? which(operands, state, scope) : scope.execute(operands, state, scope);
};

const test: Program = async (args, state, scope) => ended(state, await evaluateArguments(args, state, scope));

/** The builtins that decide what runs next. */
export const FLOW_BUILTINS: Record<string, Program> = {
  ":": (_, state) => ended(state, "ok"),
  true: (_, state) => ended(state, "ok"),
  false: (_, state) => ended(state, "failed"),
  "[": (args, state, scope) => test(args.slice(0, -1), state, scope),
  eval: (args, state, scope) => walkText((args[0] === "--" ? args.slice(1) : args).join(" "), state, scope),
  exit: leave("exit"),
  return: leave("return"),
  break: leaveLoop("break"),
  continue: leaveLoop("continue"),
  builtin: command,
  type: which,
  test,
  trap,
  exec,
  command,
  which,
};
