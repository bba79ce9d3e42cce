/** The `code` of a system error, such as `"ENOENT"`. */
export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** Awaits `work`, and gives `undefined` when it fails with one of the `expected` codes. */
export async function tolerate<T>(work: Promise<T>, ...expected: string[]): Promise<T | undefined> {
  try {
    return await work;
  } catch (error) {
    if (expected.includes(codeOf(error) ?? "")) return undefined;
    throw error;
  }
}

/** An error with a stable `code`. */
export function fault(code: string, message: string, cause?: unknown): Error {
  return Object.assign(new Error(message, { cause }), { code });
}

/** Adds the path, which errors on an open file lack, and keeps the system's code. */
export function writeFault(path: string, cause: unknown): Error {
  const reason = cause instanceof Error ? cause.message : String(cause);
  return fault(codeOf(cause) ?? "EIO", `Could not write ${path}: ${reason}`, cause);
}

/** Refuses what cannot be a path. */
export function checkPath(path: string): void {
  if (typeof path !== "string" || path === "" || path.includes("\0")) {
    throw new TypeError(`path must be a non-empty string without NUL, not ${JSON.stringify(path)}.`);
  }
}
