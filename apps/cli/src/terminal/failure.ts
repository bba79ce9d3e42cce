import { warn } from "./output.js";

/** A mistake in how the command was called. It exits with 2. */
export class UsageError extends Error {}

/** The text of anything thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Prints what went wrong, and returns the exit code for it. */
export function reportFailure(error: unknown): number {
  warn(messageOf(error));
  const fromParseArgs = String((error as NodeJS.ErrnoException | null)?.code).startsWith("ERR_PARSE_ARGS");
  return error instanceof UsageError || fromParseArgs ? 2 : 1;
}
