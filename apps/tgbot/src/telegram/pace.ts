const PRIORITIES = ["control", "answer", "progress"] as const;

/** Who goes first when sends have to wait. */
export type Priority = (typeof PRIORITIES)[number];

/**
 * Lets at most `limit` callers through in any `windowMs`, of which `reserved` are kept for control. Progress gets only
 * half, so that an answer finds room.
 */
export class Pace {
  readonly #waiting: Record<Priority, Set<() => void>> = {
    control: new Set(),
    answer: new Set(),
    progress: new Set(),
  };
  readonly #shares: Record<Priority, number>;
  #passed: number[] = [];
  #pausedUntil = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(
    limit: number,
    private readonly windowMs: number,
    reserved = 0,
  ) {
    this.#shares = { control: limit, answer: limit - reserved, progress: Math.ceil(limit / 2) };
  }

  /** Resolves when it is the caller's turn. Rejects, without using up a turn, if `signal` aborts first. */
  async take(priority: Priority, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    await new Promise<void>((resolve, reject) => {
      const pass = (): void => {
        signal.removeEventListener("abort", leave);
        resolve();
      };
      const leave = (): void => {
        this.#waiting[priority].delete(pass);
        reject(signal.reason);
      };
      signal.addEventListener("abort", leave, { once: true });
      this.#waiting[priority].add(pass);
      this.#release();
    });
  }

  /** Lets nobody through for `ms`. */
  pause(ms: number): void {
    this.#pausedUntil = Math.max(this.#pausedUntil, performance.now() + ms);
  }

  #release(): void {
    clearTimeout(this.#timer);
    const now = performance.now();
    this.#passed = this.#passed.filter((at) => now - at < this.windowMs);
    for (const priority of PRIORITIES) {
      for (const pass of this.#waiting[priority]) {
        const blocking = this.#passed.at(-this.#shares[priority]) ?? Number.NEGATIVE_INFINITY;
        const waitMs = Math.max(this.#pausedUntil, blocking + this.windowMs) - now;
        if (waitMs > 0) {
          this.#timer = setTimeout(() => this.#release(), waitMs);
          return;
        }
        this.#waiting[priority].delete(pass);
        this.#passed.push(now);
        pass();
      }
    }
  }
}
