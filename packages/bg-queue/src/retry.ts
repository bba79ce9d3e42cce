import { setTimeout as delay } from "node:timers/promises";

/** For a remote that is away for a moment, and for git's trouble with a worktree that is being made meanwhile. */
const PAUSES_MS = [100, 500, 1500, 4000, 8000];

/** Calls `action` until it succeeds, for about 15 seconds. */
export async function withRetries<T>(action: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  for (const ms of PAUSES_MS) {
    try {
      return await action();
    } catch {
      await pause(ms, signal);
      signal?.throwIfAborted();
    }
  }
  return action();
}

/** Waits, but no longer than until `signal` aborts. */
export function pause(ms: number, signal?: AbortSignal): Promise<void> {
  return delay(ms, undefined, { signal }).catch(() => {});
}
