import { inspect } from "node:util";

function refuse(name: string, rule: string, value: unknown, Kind: ErrorConstructor = TypeError): never {
  throw new Kind(`${name} must be ${rule}, not ${inspect(value, { maxStringLength: 80, depth: 0 })}.`);
}

/** Refuses what the system cannot take as a word of a command line. */
export function checkText(name: string, value: unknown): void {
  if (typeof value !== "string" || value.includes("\0")) refuse(name, "a string without NUL bytes", value);
}

/** Refuses a number outside 0 to `max`, and NaN. */
export function checkRange(name: string, value: unknown, max: number): void {
  if (typeof value !== "number") refuse(name, "a number", value);
  if (!(value >= 0 && value <= max)) refuse(name, `from 0 to ${max}`, value, RangeError);
}

/** Refuses a value that is given but is none of `choices`. */
export function checkChoice(name: string, value: unknown, choices: readonly unknown[]): void {
  if (value === undefined || choices.includes(value)) return;
  refuse(name, choices.map((choice) => JSON.stringify(choice)).join(" or "), value);
}

/** Refuses a value that is given but does not fit. */
export function checkOptional(name: string, value: unknown, rule: string, fits: boolean): void {
  if (value !== undefined && !fits) refuse(name, rule, value);
}

/** Refuses a program, arguments, folder or environment that could never be started. */
export function checkCommand(
  file: string,
  args: readonly string[],
  place: { cwd?: string; env?: NodeJS.ProcessEnv },
): void {
  checkText("file", file);
  if (file === "") refuse("file", "a program's name or path", file);
  if (!Array.isArray(args)) refuse("args", "an array of strings", args);
  for (const [index, arg] of args.entries()) checkText(`args[${index}]`, arg);
  if (place.cwd !== undefined) checkText("cwd", place.cwd);
  if (place.env === undefined) return;
  if (typeof place.env !== "object" || place.env === null) throw new TypeError("env must be an object.");
  for (const [name, value] of Object.entries(place.env)) {
    // The value is not quoted: it may be a secret.
    if (`${name}${value}`.includes("\0"))
      throw new TypeError(`env[${inspect(name)}] must not hold a NUL byte.`);
  }
}
