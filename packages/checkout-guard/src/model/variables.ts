import { rowOf, setOf } from "./lookup.js";
import type { State, Variable } from "./state.js";
import { lookUp, put } from "./table.js";
import { FAILURE, FRESH, UNKNOWN } from "./text.js";

const SET_BY_THE_SHELL = setOf(`$ ! RANDOM SRANDOM PPID BASHPID SECONDS EPOCHSECONDS LINENO UID EUID HOSTNAME
  OSTYPE BASH_VERSION`);

/** A variable as the running shell sees it. */
export function variableOf(state: State, name: string): Variable {
  const own = lookUp(state.variables, name);
  if (own) return own.exported || own.level === state.level ? own : { ...own, values: [] };
  const value = rowOf(state.inherited, name);
  return { values: value === undefined ? [] : [value], exported: value !== undefined, level: state.level };
}

/** The values of a variable or special parameter; none if it is unset. */
export function valuesOf(state: State, name: string): readonly string[] {
  if (/^\d+$/.test(name)) return state.args.slice(Number(name), Number(name) + 1);
  switch (name) {
    case "@":
    case "*":
      return state.args.slice(1);
    case "#":
      return [state.args.includes(UNKNOWN) ? FRESH : String(state.args.length - 1)];
    case "?":
      return [{ ok: "0", failed: FAILURE, either: FRESH }[state.status]];
    case "_":
      return [state.lastArgument];
    case "PWD":
      return [state.cwd];
    case "BASH_SOURCE":
      if (variableOf(state, name).values.length === 0) return state.args.slice(0, 1);
      break;
    case "-":
    case "PIPESTATUS":
    case "BASH_REMATCH":
      return [UNKNOWN];
  }
  const { values } = variableOf(state, name);
  if (values.length > 0) return values;
  if (SET_BY_THE_SHELL.has(name)) return [FRESH];
  return state.ranUnreadCode && !lookUp(state.variables, name) ? [UNKNOWN] : [];
}

/** The value that a child process would find in its environment. */
export function exportedValue(state: State, name: string): string | undefined {
  const { values, exported } = variableOf(state, name);
  return exported ? values[0] : undefined;
}

/** Sets a variable. It stays exported if it was, unless `exported` says otherwise. */
export function assign(state: State, name: string, values: readonly string[], exported?: boolean): State {
  const variable = {
    values,
    exported: exported ?? (state.allexport || variableOf(state, name).exported),
    level: state.level,
  };
  return { ...state, variables: put(state.variables, name, variable) };
}

/** Puts back a variable that was set aside. */
export function restore(state: State, name: string, variable: Variable): State {
  return { ...state, variables: put(state.variables, name, variable) };
}
