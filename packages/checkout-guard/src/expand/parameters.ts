import { FRESH, isExact, UNKNOWN } from "../model/text.js";
import { assign, valuesOf } from "../model/variables.js";
import type { Syntax } from "../shell/parse.js";
import type { Expander } from "./expander.js";
import { hasWildcard, matches, unescapePattern } from "./patterns.js";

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

async function select(part: Syntax.ParameterExpansionPart, expander: Expander): Promise<readonly string[]> {
  const values = valuesOf(expander.state, part.parameter);
  if (isList(part)) return values;
  if (!part.index) return values.slice(0, 1);
  const index = await expander.text(part.index);
  if (!/^-?\d+$/.test(index) || values.includes(UNKNOWN)) return [UNKNOWN];
  const value = values.at(Number(index));
  return value === undefined ? [] : [value];
}

async function applyDefault(
  name: string,
  values: readonly string[],
  { operator, operand }: Syntax.ParameterDefaultOperation,
  expander: Expander,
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

/** Whether an expansion stands for a list, as `$@` and `${array[@]}` do. */
function isList({ parameter, index }: Syntax.ParameterExpansionPart): boolean {
  return /^[@*]$/.test(index?.text ?? parameter);
}

/** The values of `${…}`. */
export async function expandParameter(
  part: Syntax.ParameterExpansionPart,
  expander: Expander,
): Promise<readonly string[]> {
  const { prefix, operation, parameter } = part;
  let values = await select(part, expander);
  if (prefix === "#") return [isList(part) && !values.includes(UNKNOWN) ? String(values.length) : FRESH];
  if (prefix === "!") {
    const [name = ""] = values;
    values = isList(part) || !isExact(name) ? [UNKNOWN] : valuesOf(expander.state, name).slice(0, 1);
  }
  switch (operation?.type) {
    case undefined:
      return values;
    case "Default":
      return applyDefault(parameter, values, operation, expander);
    case "Remove": {
      const pattern = await expander.pattern(operation.operand);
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
    default:
      await expander.skim(operation as Syntax.ParameterOperation);
      return [UNKNOWN];
  }
}
