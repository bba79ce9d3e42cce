import { type Command, InvalidArgumentError } from "commander";

/** Adds a command whose help ends with an example. */
export function define(program: Command, usage: string, description: string, example: string): Command {
  return program.command(usage).description(description).addHelpText("after", `\nExample:\n  ${example}`);
}

/** Makes commander's action from a command that returns its exit code. */
export function exitWith<Args extends unknown[]>(
  command: (...args: Args) => Promise<number>,
): (...args: Args) => Promise<void> {
  return async (...args) => {
    process.exitCode = await command(...args);
  };
}

/** The `--json` option. */
export const JSON_OPTION = ["--json", "print the result as JSON"] as const;

/** Reads an option that may be given several times. */
export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** Reads an option that must not be blank. */
export function nonEmpty(value: string): string {
  if (value.trim() === "") throw new InvalidArgumentError("It must not be empty.");
  return value;
}

/** Reads a count of at least 1. */
export function positiveInteger(value: string): number {
  if (!/^[1-9]\d{0,8}$/.test(value)) throw new InvalidArgumentError("Give a whole number of at least 1.");
  return Number(value);
}

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
const LONGEST_MS = 24 * 24 * 3_600_000;

/** Reads `90`, `90s`, `1.5m` or `2h` as milliseconds. A bare number is seconds, as for `timeout`. */
export function duration(value: string): number {
  const [, amount, unit = "s"] = /^(\d+(?:\.\d+)?) ?(ms|s|m|h)?$/.exec(value) ?? [];
  const ms = Math.round(Number(amount) * (UNIT_MS[unit] ?? Number.NaN));
  if (ms >= 1 && ms <= LONGEST_MS) return ms;
  throw new InvalidArgumentError("Give a time of up to 24 days, such as 90s, 10m or 2h.");
}
