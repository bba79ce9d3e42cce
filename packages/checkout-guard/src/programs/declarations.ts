import { hasAny, parseOptions, splitAssignment } from "../model/options.js";
import type { Program } from "../model/scope.js";
import { ended, type State } from "../model/state.js";
import { lookUp, put } from "../model/table.js";
import { FRESH, isExact, UNKNOWN } from "../model/text.js";
import { assign, variableOf } from "../model/variables.js";
import { parseScript } from "../shell/parse.js";
import { widen } from "../writes/targets.js";

function exportFunction(state: State, name: string): State {
  const defined = lookUp(state.functions, name);
  return { ...state, functions: put(state.functions, name, defined && { ...defined, level: undefined }) };
}

function declaration(builtin: "export" | "local" | "readonly"): Program {
  return (args, start, scope) => {
    const options = parseOptions(
      args.filter((arg) => !arg.startsWith("+")),
      "",
      true,
    );
    if (hasAny(options, "f") && (builtin === "export" || hasAny(options, "x"))) {
      return ended(options.operands.reduce(exportFunction, start), "ok");
    }
    if (hasAny(options, "f F p")) return ended(start, "either", UNKNOWN);
    let exported: boolean | undefined = hasAny(options, "x") || undefined;
    if (builtin === "export") exported = !hasAny(options, "n");
    else if (args.some((arg) => /^\+\w*x/.test(arg))) exported = false;
    // A name reference or an integer does not hold the text that it is given.
    const computed = builtin === "local" && hasAny(options, "n i l u");
    // Nor does it hold what it is given later, which is not followed.
    if (computed) widen("anything", start, scope);
    let state = start;
    for (const [target, given] of options.operands.map(splitAssignment)) {
      const name = target.replace(/\+$/, "");
      const before = variableOf(state, name);
      const value = name === target ? given : `${before.values[0] ?? ""}${given ?? ""}`;
      if (builtin === "local" && !hasAny(options, "g") && !lookUp(state.hidden, name)) {
        state = { ...state, hidden: put(state.hidden, name, before) };
      }
      state = assign(
        state,
        name,
        value === undefined ? before.values : [computed ? UNKNOWN : value],
        exported,
      );
      if (name.includes(UNKNOWN)) state = { ...state, ranUnreadCode: true };
    }
    return ended(state, "ok");
  };
}

const unset: Program = (args, start) => {
  const options = parseOptions(args, "", true);
  const forget = (state: State, name: string): State =>
    hasAny(options, "f")
      ? { ...state, functions: put(state.functions, name, undefined) }
      : assign(state, name, [], false);
  return ended(options.operands.reduce(forget, start), "ok");
};

const set: Program = (args, start, scope) => {
  let state = start;
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] ?? "";
    if (arg === "--" || !/^[-+]/.test(arg)) {
      return ended(
        { ...state, args: [state.args[0] ?? "", ...args.slice(arg === "--" ? index + 1 : index)] },
        "ok",
      );
    }
    const long = arg.includes("o") ? args[++index] : undefined;
    if (/^-\w*[fkP]/.test(arg) || /^(noglob|keyword|physical)$/.test(long ?? ""))
      widen("anything", state, scope);
    if (arg.includes("e") || long === "errexit") state = { ...state, errexit: arg.startsWith("-") };
    if (arg.includes("a") || long === "allexport") state = { ...state, allexport: arg.startsWith("-") };
  }
  return ended(state, "ok");
};

const shift: Program = ([count = "1"], state, scope) => {
  scope.trail.spend(state.args.length / 64);
  if (state.args[1] === UNKNOWN || !isExact(count))
    return ended({ ...state, args: [UNKNOWN, UNKNOWN] }, "either");
  if (Number(count) >= state.args.length) return ended(state, "failed");
  return ended({ ...state, args: state.args.toSpliced(1, Number(count)) }, "ok");
};

const getopts: Program = ([, name = ""], start) =>
  ended(
    [name, "OPTARG", "OPTIND"].reduce((state, each) => assign(state, each, [UNKNOWN]), start),
    "either",
  );

const arithmetic: Program = (args, start) =>
  ended(
    args.reduce((state, arg) => assign(state, /\w+/.exec(arg)?.[0] ?? "", [FRESH]), start),
    "either",
  );

/** An alias acts like a function that passes its arguments on. */
const alias: Program = (args, state) => {
  let { functions } = state;
  for (const [name, text] of args.map(splitAssignment)) {
    if (!text) continue;
    const body = text.startsWith(`${name} `) ? `command ${text}` : text;
    functions = put(functions, name, { body: parseScript(`${body} "$@"`), level: state.level });
  }
  return ended({ ...state, functions }, "ok");
};

/** The builtins that set variables, options and arguments. */
export const DECLARATION_BUILTINS: Record<string, Program> = {
  export: declaration("export"),
  readonly: declaration("readonly"),
  local: declaration("local"),
  declare: declaration("local"),
  typeset: declaration("local"),
  let: arithmetic,
  unset,
  set,
  shift,
  getopts,
  alias,
};
