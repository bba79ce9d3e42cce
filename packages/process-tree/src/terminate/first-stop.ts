import type { RunResult } from "../types.js";
import { onAbort } from "./on-abort.js";

/** Why a run is over. */
type Stop = Exclude<RunResult["status"], "spawn-failed">;

/** Waits for whichever comes first: the child's exit, the deadline, or one of the signals. */
export async function firstStop(
  exited: Promise<unknown>,
  timeoutMs: number | undefined,
  signals: readonly (AbortSignal | undefined)[],
): Promise<Stop> {
  let timer: NodeJS.Timeout | undefined;
  const cancels: (() => void)[] = [];
  try {
    return await new Promise<Stop>((resolve) => {
      for (const signal of signals) if (signal) cancels.push(onAbort(signal, () => resolve("aborted")));
      // If we were stalled past the deadline, the extra turn lets a child that exited in time say so.
      if (timeoutMs !== undefined) timer = setTimeout(() => setImmediate(resolve, "timeout"), timeoutMs);
      void exited.then(() => resolve("exited"));
    });
  } finally {
    clearTimeout(timer);
    for (const cancel of cancels) cancel();
  }
}
