import { setTimeout as delay } from "node:timers/promises";
import type { Job } from "../state/format.js";
import { MAX_INPUT } from "./prompt.js";

const MESSAGE_LIMIT = 4096;
/** Clients cut a long text at a line break or space in the second half of a message. */
const SHORTEST_PART = 2000;
const WAIT_MS = 2000;
const MAX_GAP_SECONDS = 5;

/** Joins what was sent at once and arrives in parts: a long text, or several files. */
export class Paste {
  #open: { job: Job; last: Job; until: number } | undefined;
  readonly #full = new WeakSet<Job>();

  /** Notes whether a message was as long as one can be. `sent` is its text without the marks that we put back. */
  measure(part: Job, sent = ""): void {
    if (sent.length === MESSAGE_LIMIT || [...sent].length === MESSAGE_LIMIT) this.#full.add(part);
  }

  /** Notes a chat's newest job, of which `part` is the latest message. */
  follow(job: Job, part: Job = job): void {
    const mayGoOn = part.text.length >= SHORTEST_PART || part.files.length > 0;
    this.#open = mayGoOn ? { job, last: part, until: performance.now() + WAIT_MS } : undefined;
  }

  /** Adds `part` to the job before it, if it continues that. Returns whether it did. */
  absorb(part: Job): boolean {
    if (!this.#open || part.kind !== "prompt") return false;
    const { job, last, until } = this.#open;
    const isRelated = part.sender === job.sender && part.date - last.date <= MAX_GAP_SECONDS;
    if (!isRelated || job.status === "started" || performance.now() > until) return false;

    // Telegram trims the white space at a cut, unless the cut had to be in the middle of a word.
    const isFull = this.#full.has(last);
    // Past the limit the job is refused whole, so the rest need not be kept.
    if (job.text.length <= MAX_INPUT)
      job.text = [job.text, part.text].filter(Boolean).join(isFull ? "" : "\n");
    job.files.push(...part.files);
    this.follow(job, part);
    return true;
  }

  /** Resolves once no more parts of `job` are to be expected, or `signal` aborts. */
  async complete(job: Job, signal: AbortSignal): Promise<void> {
    while (this.#open?.job === job && performance.now() < this.#open.until && !signal.aborted) {
      await delay(50);
    }
  }
}
