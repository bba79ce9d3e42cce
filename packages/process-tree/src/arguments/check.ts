import { demand, isPath, isWord, quote } from "@handrail/basics";

/** Refuses what the system cannot take as a word of a command line. */
export function checkText(name: string, value: unknown): void {
  demand(isWord(value), name, "a string without NUL bytes", value);
}

/** Refuses a program, arguments, folder or environment that could never be started. */
export function checkCommand(
  file: string,
  args: readonly string[],
  place: { cwd?: string; env?: NodeJS.ProcessEnv },
): void {
  demand(isPath(file), "file", "a program's name or path", file);
  demand(Array.isArray(args), "args", "an array of strings", args);
  for (const [index, arg] of args.entries()) checkText(`args[${index}]`, arg);
  if (place.cwd !== undefined) checkText("cwd", place.cwd);
  if (place.env === undefined) return;
  // No value is quoted: it may be a secret.
  if (typeof place.env !== "object" || place.env === null) throw new TypeError("env must be an object.");
  for (const [name, value] of Object.entries(place.env)) {
    if (!isWord(`${name}${value}`)) throw new TypeError(`env[${quote(name)}] must not hold a NUL byte.`);
  }
}
