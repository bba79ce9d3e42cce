/** Lets a fixed number of runs work at once, first come first served. */
export class Pool {
  #free: number;
  readonly #waiting = new Set<() => void>();

  constructor(size: number) {
    this.#free = size;
  }

  /** Resolves with true once the caller has a slot, which it must give back, or with false if `signal` aborts first. */
  async enter(signal: AbortSignal): Promise<boolean> {
    if (signal.aborted) return false;
    if (this.#free > 0) {
      this.#free--;
      return true;
    }
    return new Promise((resolve) => {
      const admit = (): void => resolve(true);
      this.#waiting.add(admit);
      signal.addEventListener("abort", () => this.#waiting.delete(admit) && resolve(false), { once: true });
    });
  }

  /** Gives a slot back. */
  leave(): void {
    const [next] = this.#waiting;
    if (next) {
      this.#waiting.delete(next);
      next();
    } else this.#free++;
  }
}
