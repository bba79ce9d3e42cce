const listeners = new WeakMap<AbortSignal, Set<() => void>>();

function tellAll(this: AbortSignal): void {
  for (const listener of listeners.get(this) ?? []) listener();
}

/**
 * Calls `listener` when `signal` aborts, and returns the function that cancels this. All runs share one event
 * listener, because Node prints a warning at a signal's eleventh.
 */
export function onAbort(signal: AbortSignal, listener: () => void): () => void {
  const waiting = listeners.get(signal) ?? new Set();
  listeners.set(signal, waiting.add(listener));
  signal.addEventListener("abort", tellAll);
  if (signal.aborted) listener();
  return () => {
    waiting.delete(listener);
    if (waiting.size === 0) signal.removeEventListener("abort", tellAll);
  };
}
