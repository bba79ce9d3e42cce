import { inspect } from "node:util";

/** An error with a stable `code`. */
export function fault(code: string, message: string): Error {
  return Object.assign(new Error(message), { code });
}

/** What was thrown, as text. */
export function messageOf(error: unknown): string {
  if (error instanceof Error) return error.message || error.name;
  return typeof error === "string" ? error : inspect(error);
}

/** Awaits a file system call, and gives `undefined` if its path does not exist. */
export async function unlessMissing<T>(call: Promise<T>): Promise<T | undefined> {
  try {
    return await call;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT" || code === "ENOTDIR") return undefined;
    throw error;
  }
}
