import { demand, fault, toDuration } from "@handrail/basics";
import { GitError } from "@handrail/git-runner";
import type { CallOptions } from "../api/options.js";

/** Gives `action` one signal for both of the caller's bounds. An action that it stops rejects with its reason. */
export function stoppable<T>(
  what: string,
  options: CallOptions,
  action: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const overdue = (ms: number): Error =>
    fault("CALL_TIMEOUT", `${what} was stopped after ${ms} ms. Try again with more time.`);
  return bounded(options, overdue, action);
}

/** As {@link stoppable}, with the caller's own error for a deadline that has passed. */
export async function bounded<T>(
  { signal, timeoutMs }: CallOptions,
  overdue: (ms: number) => Error,
  action: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  demand(signal === undefined || signal instanceof AbortSignal, "signal", "an AbortSignal", signal);
  const limit = timeoutMs === undefined ? undefined : toDuration("timeoutMs", timeoutMs);
  signal?.throwIfAborted();
  const stop = new AbortController();
  const forward = (): void => stop.abort(signal?.reason);
  const timer = limit && setTimeout(() => stop.abort(overdue(limit)), limit);
  signal?.addEventListener("abort", forward);
  try {
    return await action(stop.signal);
  } catch (error) {
    throw error instanceof GitError && error.code === "ABORTED" ? stop.signal.reason : error;
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", forward);
  }
}
