/** A place in this process's line for one lock. */
export interface Place {
  /** Whether all who came earlier have left. */
  isFirst(): boolean;
  /** Resolves after `ms`, or sooner when this place becomes the first or `signal` aborts. */
  pause(ms: number, signal: AbortSignal | undefined): Promise<void>;
  leave(): void;
}

interface Waiter {
  wake?: () => void;
}

const lines = new Map<string, Waiter[]>();

/** Joins the line, so that callers in one process get a lock in order and only the first polls the disk. */
export function joinQueue(lockPath: string): Place {
  const waiter: Waiter = {};
  const line = lines.get(lockPath) ?? [];
  lines.set(lockPath, line);
  line.push(waiter);
  return {
    isFirst: () => line[0] === waiter,
    pause: (ms, signal) =>
      new Promise((resolve) => {
        const wake = (): void => {
          clearTimeout(timer);
          signal?.removeEventListener("abort", wake);
          resolve();
        };
        const timer = setTimeout(wake, signal?.aborted ? 0 : ms);
        signal?.addEventListener("abort", wake);
        waiter.wake = wake;
      }),
    leave() {
      const wasFirst = line[0] === waiter;
      line.splice(line.indexOf(waiter), 1);
      if (line.length === 0) lines.delete(lockPath);
      else if (wasFirst) line[0]?.wake?.();
    },
  };
}
