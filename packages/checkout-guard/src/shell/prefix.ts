import { setOf } from "../model/lookup.js";
import type { State } from "../model/state.js";
import { lookUp } from "../model/table.js";
import { restore, variableOf } from "../model/variables.js";

const DECLARATIONS = setOf("export readonly declare typeset");
/** In `sh`, but not in bash, an assignment before one of these lasts. */
const SPECIAL = setOf(": . eval exec export readonly set shift trap unset");

/** The shell before a command's assignments, after them, and after the command. */
interface Moments {
  start: State;
  entry: State;
  end: State;
}

/** Takes back the assignments before a command, `A=1 tool`, but for those that the command makes last: `A=1 export A`. */
export function endAssignments(
  names: readonly string[],
  [program = ""]: readonly string[],
  { start, entry, end }: Moments,
): State[] {
  if (names.length === 0) return [end];
  const undo = (undone: readonly string[]): State =>
    undone.reduce((state, name) => restore(state, name, variableOf(start, name)), end);
  const untouched = names.filter((name) => lookUp(end.variables, name) === lookUp(entry.variables, name));
  const inSh = start.level > 0 && SPECIAL.has(program) ? [end] : [];
  if (DECLARATIONS.has(program) || untouched.length === names.length) return [undo(untouched), ...inSh];
  // Whether what a function or `eval` did to the variable lasts depends on the shell and its version.
  return [undo(untouched), undo(names), ...inSh];
}
