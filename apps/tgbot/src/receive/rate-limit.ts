const WINDOW_SECONDS = 60;

/** Counts events by key over the last minute. */
export class RateLimit {
  /** The key that was counted last comes last. */
  readonly #times = new Map<string, number[]>();

  constructor(private readonly perMinute: number) {}

  /** Counts an event at `date`, in seconds, unless that would pass the limit. */
  admit(key: string, date: number): boolean {
    const isRecent = (time: number): boolean => date - time < WINDOW_SECONDS;
    for (const [oldKey, times] of this.#times) {
      if (times.some(isRecent)) break;
      this.#times.delete(oldKey);
    }
    const times = this.#times.get(key)?.filter(isRecent) ?? [];
    if (times.length >= this.perMinute) return false;
    this.#times.delete(key);
    this.#times.set(key, [...times, date]);
    return true;
  }
}
