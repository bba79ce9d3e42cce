import type { Scope } from "../model/scope.js";
import type { State } from "../model/state.js";
import { FRESH, isExact, UNKNOWN } from "../model/text.js";
import { assign, valuesOf } from "../model/variables.js";
import type { Node, Syntax } from "../shell/parse.js";
import { hasWildcard, matches, unescapePattern } from "./patterns.js";

/** What a parameter needs of the expander, for the words inside its braces. */
export interface WordExpander {
  state: State;
  aborted: boolean;
  readonly scope: Scope;
  text(word: Syntax.Word | undefined): Promise<string>;
  pattern(word: Syntax.Word): Promise<string>;
  skim(root: Node): Promise<void>;
}

function remove(value: string, operator: string, pattern: string): string {
  const fromStart = operator.startsWith("#");
  for (let step = 0; step <= value.length; step++) {
    const length = operator.length === 1 ? step : value.length - step;
    const cut = fromStart ? length : value.length - length;
    const [head, tail] = [value.slice(0, cut), value.slice(cut)];
    const matched = value.length > 512 ? undefined : matches(pattern, fromStart ? head : tail);
    if (matched === undefined) return UNKNOWN;
    if (matched) return fromStart ? tail : head;
  }
  return value;
}

function replace(value: string, operator: string, pattern: string, replacement: string): string {
  if (!isExact(value + pattern) || hasWildcard(pattern) || value.length * replacement.length > 1e6)
    return UNKNOWN;
  const old = unescapePattern(pattern);
  if (operator === "/#") return value.startsWith(old) ? replacement + value.slice(old.length) : value;
  if (operator === "/%")
    return value.endsWith(old) ? value.slice(0, value.length - old.length) + replacement : value;
  return operator === "//" ? value.replaceAll(old, () => replacement) : value.replace(old, () => replacement);
}

async function select(
  part: Syntax.ParameterExpansionPart,
  expander: WordExpander,
): Promise<readonly string[]> {
  const values = valuesOf(expander.state, part.parameter);
  expander.scope.trail.spend(values.length / 64);
  if (isList(part)) return values.map((value) => (part.index ? value.replace(/^\[[^\]]*\]=/, "") : value));
  if (!part.index) return values.slice(0, 1);
  const index = await expander.text(part.index);
  // The elements of `map=([key]=value)` are kept as they were written.
  const keyed = values.findLast((value) => value.startsWith(`[${index}]=`));
  if (keyed !== undefined && isExact(index)) return [keyed.slice(index.length + 3)];
  if (!/^-?\d+$/.test(index) || values.includes(UNKNOWN)) return [UNKNOWN];
  const value = values.at(Number(index));
  return value === undefined ? [] : [value];
}

async function applyDefault(
  name: string,
  values: readonly string[],
  { operator, operand }: Syntax.ParameterDefaultOperation,
  expander: WordExpander,
): Promise<readonly string[]> {
  if (values[0] === UNKNOWN) {
    await expander.skim(operand);
    return values;
  }
  const missing = operator.startsWith(":") ? values.join("") === "" : values.length === 0;
  if (operator.endsWith("+")) return missing ? [] : [await expander.text(operand)];
  if (!missing) return values;
  const fallback = [await expander.text(operand)];
  if (operator.endsWith("=")) expander.state = assign(expander.state, name, fallback);
  if (operator.endsWith("?")) expander.aborted = true;
  return fallback;
}

function keyOf(element: string, index: number): string {
  return element === UNKNOWN ? UNKNOWN : (/^\[([^\]]*)\]=/.exec(element)?.[1] ?? String(index));
}

/** Whether an expansion stands for a list, as `$@` and `${array[@]}` do. */
function isList({ parameter, index }: Syntax.ParameterExpansionPart): boolean {
  return /^[@*]$/.test(index?.text ?? parameter);
}

/** The values of `${…}`. */
export async function expandParameter(
  part: Syntax.ParameterExpansionPart,
  expander: WordExpander,
): Promise<readonly string[]> {
  const { prefix, operation, parameter } = part;
  let values = await select(part, expander);
  if (prefix === "#") return [isList(part) && !values.includes(UNKNOWN) ? String(values.length) : FRESH];
  if (prefix === "!") {
    const [name = ""] = values;
    if (isList(part)) values = valuesOf(expander.state, parameter).map(keyOf);
    else values = isExact(name) ? valuesOf(expander.state, name).slice(0, 1) : [UNKNOWN];
  }
  if (!operation) return values;
  switch (operation.type) {
    case "Default":
      return applyDefault(parameter, values, operation, expander);
    case "Remove": {
      const pattern = await expander.pattern(operation.operand);
      expander.scope.trail.spend(Math.min(values.join().length, 512) / 8);
      return values.map((value) => remove(value, operation.operator, pattern));
    }
    case "Replace": {
      const pattern = await expander.pattern(operation.pattern);
      const replacement = await expander.text(operation.replacement);
      return values.map((value) => replace(value, operation.operator, pattern, replacement));
    }
    case "Slice": {
      const start = Number(await expander.text(operation.offset));
      const length = operation.length ? Number(await expander.text(operation.length)) : Infinity;
      if (!(start >= 0 && length >= 0)) return [UNKNOWN];
      if (isList(part)) return (part.index ? values : expander.state.args).slice(start, start + length);
      return values.map((value) => (isExact(value) ? value.slice(start, start + length) : UNKNOWN));
    }
    case "CaseModification":
      if (operation.operand || operation.operator.length === 1) break;
      return values.map((value) => (operation.operator === "^^" ? value.toUpperCase() : value.toLowerCase()));
  }
  await expander.skim(operation);
  return [UNKNOWN];
}
