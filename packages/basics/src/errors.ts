import { inspect } from "node:util";

/** An error with a stable `code`. */
export function fault(code: string, message: string, cause?: unknown): Error & { code: string } {
  return Object.assign(new Error(message, cause === undefined ? undefined : { cause }), { code });
}

/** Whatever was thrown, as text. */
export function messageOf(error: unknown): string {
  if (error instanceof Error) return error.message || error.name;
  return typeof error === "string" ? error : inspect(error);
}

/** The `code` of an error, such as `"ENOENT"`. */
export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** Whether an error has one of these codes. */
export function hasCode(error: unknown, ...codes: string[]): boolean {
  return codes.includes(codeOf(error) ?? "");
}

/** Awaits `work`, and gives `undefined` if it fails with one of the `expected` codes. */
export async function tolerate<T>(work: Promise<T>, ...expected: string[]): Promise<T | undefined> {
  try {
    return await work;
  } catch (error) {
    if (hasCode(error, ...expected)) return undefined;
    throw error;
  }
}

/** Awaits a file system call, and gives `undefined` if its path does not exist. */
export function unlessMissing<T>(work: Promise<T>): Promise<T | undefined> {
  return tolerate(work, "ENOENT", "ENOTDIR");
}
