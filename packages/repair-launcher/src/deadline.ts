/** A signal that aborts when time is up or when another one does. */
interface Deadline {
  signal: AbortSignal;
  /** Stops the timer and the listening. */
  clear(): void;
}

class TimeIsUp extends Error {
  override readonly name = "TimeoutError";
}

/** Starts a deadline. Without `timeoutMs` it only follows `outer`. */
export function startDeadline(timeoutMs: number | undefined, outer: AbortSignal | undefined): Deadline {
  const controller = new AbortController();
  const follow = (): void => controller.abort(outer?.reason);
  const expire = (): void => controller.abort(new TimeIsUp(`The limit of ${timeoutMs} ms has passed.`));
  if (outer?.aborted) follow();
  outer?.addEventListener("abort", follow);
  const timer = timeoutMs === undefined ? undefined : setTimeout(expire, timeoutMs);
  return {
    signal: controller.signal,
    clear() {
      clearTimeout(timer);
      outer?.removeEventListener("abort", follow);
    },
  };
}

/** Why an aborted signal stopped the work: one of our deadlines, or the caller. */
export function stopOf(signal: AbortSignal): "timeout" | "aborted" {
  return signal.reason instanceof TimeIsUp ? "timeout" : "aborted";
}
