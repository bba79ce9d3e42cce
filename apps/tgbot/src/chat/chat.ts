import type { Bot } from "../bot.js";
import type { Job } from "../state/format.js";
import type { Place } from "../telegram/place.js";
import { buttonsFor, NO_LONGER_OPEN } from "./buttons.js";
import { duration } from "./duration.js";
import { Paste } from "./paste.js";
import { perform } from "./perform.js";
import { quote } from "./replies.js";
import { Session } from "./session.js";

/** An instruction that is older than this when the bot gets to see it is not acted on unasked. */
export const MAX_AGE_SECONDS = 600;

/** One chat or topic. Its messages run in order; a button's command runs at once, beside them. */
export class Chat {
  readonly paste = new Paste();
  readonly #session: Session;
  /** The unfinished jobs, in order, each with the means to stop it. */
  readonly #active = new Map<Job, AbortController>();
  /** Settles when all work so far has ended. */
  #tail: Promise<unknown> = Promise.resolve();

  constructor(
    readonly place: Place,
    private readonly bot: Bot,
  ) {
    this.#session = new Session(place, bot);
    bot.lifetime.ending.addEventListener("abort", () => {
      for (const stopper of this.#active.values()) stopper.abort();
    });
  }

  /** What is running or waiting, oldest first. */
  get jobs(): Job[] {
    return [...this.#active.keys()];
  }

  /** Queues a job that is in the state, or asks first if it is old. */
  admit(job: Job): void {
    this.paste.follow(job);
    const age = Date.now() / 1000 - job.date;
    job.status = age > MAX_AGE_SECONDS ? "held" : "waiting";
    if (job.status === "waiting") {
      this.#start(job, this.#tail);
      return;
    }
    const question = `You sent this ${duration(age)} ago, and it has not run: ${quote(job, this.bot)}`;
    const buttons = buttonsFor(job.id, "run", "skip");
    this.bot.lifetime.run(this.bot.outbox.post(this.place, { parts: [question, "Still run it?"], buttons }));
  }

  /** Takes the answer about an old job, and returns what to tell the one who pressed. */
  decide(id: string, choice: "run" | "skip"): string {
    const job = this.bot.state.data.jobs.find((job) => job.id === id && job.place === this.place);
    if (job?.status !== "held") return NO_LONGER_OPEN;
    this.bot.state.removeJob(job);
    if (choice === "skip") return "Skipped.";
    const renewed = { ...job, date: Date.now() / 1000 };
    this.bot.state.data.jobs.push(renewed);
    this.admit(renewed);
    return "It will run.";
  }

  /** Runs a button's job, which is in the state, without waiting for the others. */
  runNow(job: Job): void {
    this.#start(job);
  }

  /** Stops the oldest message that is not stopped yet, and any button's work. Returns what it stopped. */
  stop(): Job[] {
    const going = this.jobs.filter((job) => !this.#active.get(job)?.signal.aborted);
    const oldest = going.find(({ kind }) => kind !== "button");
    const stopped = going.filter((job) => job === oldest || job.kind === "button");
    for (const job of stopped) {
      // Should the bot die before the job has wound up, it must not run at the next start.
      job.status = "started";
      this.#active.get(job)?.abort();
    }
    return stopped;
  }

  #start(job: Job, after?: Promise<unknown>): void {
    const stopper = new AbortController();
    this.#active.set(job, stopper);
    const work = this.#run(job, stopper.signal, after);
    this.#tail = Promise.allSettled([this.#tail, work]).then(() => {});
    this.bot.lifetime.run(work);
  }

  async #run(job: Job, signal: AbortSignal, after?: Promise<unknown>): Promise<void> {
    await after;
    await this.paste.complete(job, signal);
    const carryOut = (): Promise<void> => this.#carryOut(job, signal);
    await (job.kind === "button" ? carryOut() : this.bot.admission.run(carryOut, signal));
    await this.bot.outbox.delivered(this.place);
  }

  async #carryOut(job: Job, signal: AbortSignal): Promise<void> {
    const { state, outbox, lifetime } = this.bot;
    // It stays stored, for the next start.
    if (lifetime.ending.aborted) return;

    job.status = "started";
    await state.save();
    const replies = await perform(job, this.#session, this.bot, signal);
    this.#active.delete(job);
    state.removeJob(job);
    await outbox.post(this.place, ...replies);
  }
}
