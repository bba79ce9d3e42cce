import { demand, fault, toDuration } from "@handrail/basics";
import { GitError } from "@handrail/git-runner";
import type { CallOptions } from "../api/options.js";

/** Gives `action` one signal for both of the caller's bounds. An action that it stops rejects with its reason. */
export async function stoppable<T>(
  what: string,
  { signal, timeoutMs }: CallOptions,
  action: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  demand(signal === undefined || signal instanceof AbortSignal, "signal", "an AbortSignal", signal);
  const limit = timeoutMs === undefined ? undefined : toDuration("timeoutMs", timeoutMs);
  signal?.throwIfAborted();
  const stop = new AbortController();
  const forward = (): void => stop.abort(signal?.reason);
  const expire = (): void =>
    stop.abort(fault("CALL_TIMEOUT", `${what} was stopped after ${limit} ms. Try again with more time.`));
  const timer = limit === undefined ? undefined : setTimeout(expire, limit);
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
