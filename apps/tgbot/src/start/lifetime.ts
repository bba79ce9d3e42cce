import { once, setMaxListeners } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import { describeError } from "../telegram/api.js";

const WIND_UP_SECONDS = 20;

/** Knows when the bot is to end and why, and what work is still under way. */
export class Lifetime {
  /** The fault that ended the bot, if one did. */
  failure: { error: unknown } | undefined;
  readonly #ending = new AbortController();
  readonly #work = new Set<Promise<void>>();

  constructor(private readonly log: (line: string) => void) {
    setMaxListeners(0, this.ending);
  }

  /** Aborts when the bot stops taking work. */
  get ending(): AbortSignal {
    return this.#ending.signal;
  }

  /** Ends the bot in good order. */
  end(): void {
    this.#ending.abort();
  }

  /** Ends the bot with a non-zero exit code. */
  fail(error: unknown): void {
    this.failure ??= { error };
    this.end();
  }

  /** Work that nobody awaits. If it fails the bot ends, which is better than a chat that is silently stuck. */
  run(work: Promise<void>): void {
    const tracked = work.catch((error) => this.fail(error)).finally(() => this.#work.delete(tracked));
    this.#work.add(tracked);
  }

  /** Work that the bot can do without. Its failure is logged. */
  attempt(what: string, work: Promise<unknown>): void {
    const report = (error: unknown): void => {
      // The end cuts such work short on purpose.
      if (!this.ending.aborted) this.log(`Could not ${what}: ${describeError(error)}`);
    };
    this.run(work.then(() => {}, report));
  }

  /** Rejects when the end has taken too long: a bot that has stopped listening must not stay alive. */
  async overdue(): Promise<never> {
    if (!this.ending.aborted) await once(this.ending, "abort");
    await delay(WIND_UP_SECONDS * 1000);
    throw new Error(
      `Some work did not end within ${WIND_UP_SECONDS} s. The next start reports it as interrupted.`,
    );
  }

  /** Resolves once no work is under way. */
  async idle(): Promise<void> {
    while (this.#work.size > 0) await Promise.all(this.#work);
  }
}
