import type { Outcome } from "../journal/events.js";
import type { Journal } from "../journal/journal.js";

/** The reason on a run's signal. */
export class Stopped extends Error {
  override readonly name = "AbortError";

  constructor(
    readonly status: Exclude<Outcome["status"], "completed" | "failed">,
    message: string,
  ) {
    super(message);
  }
}

const POLL_MS = 200;

/** The runs that this host is carrying out. While it has any, it watches the journal for requests to cancel them. */
export class LiveRuns {
  readonly #runs = new Map<string, { stop: AbortController; done: Promise<void> }>();
  readonly #journal: Journal;
  #timer: NodeJS.Timeout | undefined;

  constructor(journal: Journal) {
    this.#journal = journal;
  }

  /** Starts `lifecycle`, which must not reject. */
  add(runId: string, lifecycle: (stop: AbortController) => Promise<void>): void {
    const stop = new AbortController();
    const done = lifecycle(stop).finally(() => {
      if (this.#runs.get(runId)?.stop === stop) this.#runs.delete(runId);
      if (this.#runs.size > 0) return;
      clearInterval(this.#timer);
      this.#timer = undefined;
    });
    this.#runs.set(runId, { stop, done });
    this.#timer ??= setInterval(() => void this.#poll(), POLL_MS);
  }

  /** Resolves when the run has ended, or is `undefined` if the run is not this host's. */
  done(runId: string): Promise<void> | undefined {
    return this.#runs.get(runId)?.done;
  }

  /** Cancels a run, if it is this host's. */
  cancel(runId: string): void {
    this.#runs.get(runId)?.stop.abort(new Stopped("cancelled", "The run was cancelled."));
  }

  /** Stops every run, and resolves once their work is saved. */
  async interruptAll(): Promise<void> {
    const runs = [...this.#runs.values()];
    for (const { stop } of runs) stop.abort(new Stopped("interrupted", "The run's host was closed."));
    await Promise.all(runs.map(({ done }) => done));
  }

  async #poll(): Promise<void> {
    // A journal that cannot be read also fails each run's next event, and is reported there.
    await this.#journal.refresh().catch(() => {});
    for (const run of this.#journal.state.active) if (run.cancelRequested) this.cancel(run.runId);
  }
}
