import { codeOf, messageOf } from "@handrail/basics";
import { type JsonOption, report, warn } from "./output.js";

/** A mistake in how the command was called. It exits with 2. */
export class UsageError extends Error {}

/** Prints what went wrong, and returns the exit code for it. */
export function reportFailure(error: unknown, options: JsonOption): number {
  warn(messageOf(error));
  reportFailureAsJson(messageOf(error), options);
  const fromParseArgs = String(codeOf(error)).startsWith("ERR_PARSE_ARGS");
  return error instanceof UsageError || fromParseArgs ? 2 : 1;
}

/** Gives a program that asked for JSON something to parse. */
export function reportFailureAsJson(error: string, options: JsonOption): void {
  if (options.json) report(options, { status: "failed", error }, []);
}

/** The `--json` option of arguments that may not parse. */
export function jsonOptionIn(args: readonly string[]): JsonOption {
  return { json: args.find((word) => word === "--json" || word === "--") === "--json" };
}
