import { inspect } from "node:util";

/** About 25 days. Node fires a longer timer at once. */
export const MAX_TIMER_MS = 2 ** 31 - 1;

/** A value as an error message shows it: on one line, and cut if it is long. */
export function quote(value: unknown): string {
  return inspect(value, { maxStringLength: 200, maxArrayLength: 20, breakLength: Number.POSITIVE_INFINITY });
}

/** Throws a `TypeError` that names the argument and quotes its value, unless `isValid`. */
export function demand(isValid: boolean, name: string, expected: string, value: unknown): asserts isValid {
  if (!isValid) throw new TypeError(`${name} must be ${expected}, not ${quote(value)}.`);
}

/** As {@link demand}, with a `RangeError`. */
export function demandRange(
  isValid: boolean,
  name: string,
  expected: string,
  value: unknown,
): asserts isValid {
  if (!isValid) throw new RangeError(`${name} must be ${expected}, not ${quote(value)}.`);
}

/** Whether the system can take a value as a word of a command line: a string without NUL. */
export function isWord(value: unknown): value is string {
  return typeof value === "string" && !value.includes("\0");
}

/** Whether a value can name a file. */
export function isPath(value: unknown): value is string {
  return isWord(value) && value !== "";
}

/** Refuses what cannot name a file. */
export function checkPath(name: string, value: unknown): asserts value is string {
  demand(isPath(value), name, "a path", value);
}

/** Refuses a value that is given but is none of `choices`. */
export function checkChoice(name: string, value: unknown, choices: readonly unknown[]): void {
  const expected = choices.map((choice) => JSON.stringify(choice)).join(" or ");
  demand(value === undefined || choices.includes(value), name, expected, value);
}

/** Refuses a value that is given but is no function. */
export function checkCallback(name: string, value: unknown): void {
  demand(value === undefined || typeof value === "function", name, "a function", value);
}

/** Refuses all but a number from 0 to `max`, which by default is the longest timer. */
export function checkRange(name: string, value: unknown, max: number = MAX_TIMER_MS): void {
  demand(typeof value === "number", name, "a number", value);
  demandRange(value >= 0 && value <= max, name, `from 0 to ${max}`, value);
}

/** A span of time above 0 as a timer can hold it: `Infinity` becomes the longest timer. */
export function toDuration(name: string, value: number): number {
  demandRange(typeof value === "number" && value > 0, name, "a number above 0", value);
  return Math.min(Math.ceil(value), MAX_TIMER_MS);
}
