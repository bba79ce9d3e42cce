import type { RunResult } from "../types.js";

/** Why a run is over. */
export type Stop = Exclude<RunResult["status"], "spawn-failed">;

/** Waits for whichever comes first: the child's exit, the deadline, or one of the signals. */
export async function firstStop(
  exited: Promise<unknown>,
  timeoutMs: number | undefined,
  signals: readonly (AbortSignal | undefined)[],
): Promise<Stop> {
  let timer: NodeJS.Timeout | undefined;
  let onAbort = (): void => {};
  try {
    return await new Promise<Stop>((resolve) => {
      onAbort = () => resolve("aborted");
      if (signals.some((signal) => signal?.aborted)) onAbort();
      for (const signal of signals) signal?.addEventListener("abort", onAbort);
      // If we were stalled past the deadline, the extra turn lets a child that exited in time say so.
      if (timeoutMs !== undefined) timer = setTimeout(() => setImmediate(resolve, "timeout"), timeoutMs);
      void exited.then(() => resolve("exited"));
    });
  } finally {
    clearTimeout(timer);
    for (const signal of signals) signal?.removeEventListener("abort", onAbort);
  }
}
