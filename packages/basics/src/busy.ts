import { hasCode } from "./errors.js";

const PATIENCE_MS = 5000;
const MAX_PAUSE_MS = 100;

/**
 * Runs a file system call, and on Windows tries it again while its file is busy. There a reader, a virus scanner or
 * a deletion under way refuses a rename for a moment, with the same codes as a lasting refusal.
 */
export async function whenFree<T>(call: () => Promise<T>): Promise<T> {
  for (let waitedMs = 0; ; ) {
    try {
      return await call();
    } catch (error) {
      const isBusy = process.platform === "win32" && hasCode(error, "EPERM", "EBUSY", "EACCES");
      if (!isBusy || waitedMs >= PATIENCE_MS) throw error;
    }
    const pauseMs = Math.min(1 + waitedMs, MAX_PAUSE_MS);
    await new Promise((resolve) => setTimeout(resolve, pauseMs));
    waitedMs += pauseMs;
  }
}
