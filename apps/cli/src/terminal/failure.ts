import { codeOf, messageOf } from "@handrail/basics";
import { warn } from "./output.js";

/** A mistake in how the command was called. It exits with 2. */
export class UsageError extends Error {}

/** Prints what went wrong, and returns the exit code for it. */
export function reportFailure(error: unknown): number {
  warn(messageOf(error));
  const fromParseArgs = String(codeOf(error)).startsWith("ERR_PARSE_ARGS");
  return error instanceof UsageError || fromParseArgs ? 2 : 1;
}
