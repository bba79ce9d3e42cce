const SLOTS = 16;
const CHECK_MS = 200;
/** While the event loop is in use for less than this share of the time, jobs are waiting rather than working. */
const BUSY_SHARE = 0.5;
/** However busy the process is, jobs that never end must not keep the others out. */
const MAX_SLOT_MS = 5000;
/** Longer than it takes to store a batch of updates and fetch the next. */
const BACKLOG_MS = 500;

/**
 * Starts the jobs of all chats a few at a time, in the order in which they came. All at once, they would fill the
 * event loop and the disk's queue, which /stop has to get through as well.
 */
export class Admission {
  readonly #waiting = new Set<() => void>();
  readonly #slots = new Set<NodeJS.Timeout>();
  #backlogUntil = 0;

  /** Notes that more updates are waiting. A /stop may be among them, so for now jobs start one by one. */
  noteBacklog(): void {
    this.#backlogUntil = performance.now() + BACKLOG_MS;
  }

  /** Runs `work` once there is room, or at once when `signal` aborts, so that it can wind up. */
  run<T>(work: () => Promise<T>, signal: AbortSignal): Promise<T> {
    if (signal.aborted) return work();
    return new Promise((resolve) => {
      const start = (): void => {
        this.#waiting.delete(start);
        signal.removeEventListener("abort", start);
        resolve(this.#occupy(work));
      };
      signal.addEventListener("abort", start);
      this.#waiting.add(start);
      this.#fill();
    });
  }

  /** Holds a slot until `work` ends, or only waits: for the model, a command or a person. */
  async #occupy<T>(work: () => Promise<T>): Promise<T> {
    const deadline = performance.now() + MAX_SLOT_MS;
    let checked = performance.eventLoopUtilization();
    const check = (): void => {
      const { utilization } = performance.eventLoopUtilization(checked);
      checked = performance.eventLoopUtilization();
      if (utilization < BUSY_SHARE || performance.now() > deadline) vacate();
      // A backlog may have passed.
      else this.#fill();
    };
    const vacate = (): void => {
      clearInterval(slot);
      this.#slots.delete(slot);
      this.#fill();
    };
    const slot = setInterval(check, CHECK_MS);
    this.#slots.add(slot);
    try {
      return await work();
    } finally {
      vacate();
    }
  }

  #fill(): void {
    const limit = performance.now() < this.#backlogUntil ? 1 : SLOTS;
    for (const start of this.#waiting) {
      if (this.#slots.size >= limit) return;
      start();
    }
  }
}
