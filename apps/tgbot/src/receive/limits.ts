import { count } from "@handrail/review";
import type { Message } from "grammy/types";
import type { Bot } from "../bot.js";
import { quote } from "../chat/replies.js";
import type { Job } from "../state/format.js";
import type { Place } from "../telegram/place.js";
import { RateLimit } from "./rate-limit.js";

/** Answering every message of a flood would hold up the chat's real answers. */
const REFUSALS_PER_MINUTE = 3;

/** The limits on how fast a sender may write and how much a chat may queue. */
export class Limits {
  readonly #messages: RateLimit;
  readonly #refusals = new RateLimit(REFUSALS_PER_MINUTE);
  /** Counts the messages that each chat has had accepted, so that a refusal after one of them is news again. */
  readonly #accepted = new Map<Place, number>();

  #declinedAlbum: string | undefined;

  constructor(private readonly bot: Pick<Bot, "config" | "outbox" | "redact">) {
    this.#messages = new RateLimit(bot.config.messagesPerMinute);
  }

  /** Whether a job, with `queued` others ahead of it in its chat, is within the limits. If not, its sender is told. */
  admit(job: Job, queued: number): boolean {
    const excess = this.#excess(job, queued);
    if (excess === undefined) this.#accepted.set(job.place, (this.#accepted.get(job.place) ?? 0) + 1);
    else this.#refuse(job.place, `${excess} Not run, nor any more until then: ${quote(job, this.bot)}`);
    return excess === undefined;
  }

  /** Says why a message cannot be read. An album arrives as several, and gets one answer. */
  decline(place: Place, sender: number, { date, media_group_id: album }: Message, why: string): void {
    if (album !== undefined && album === this.#declinedAlbum) return;
    this.#declinedAlbum = album;
    const excess = this.#excess({ place, sender, date }, 0);
    if (excess === undefined) this.bot.outbox.tell(place, why);
    else this.#refuse(place, excess);
  }

  /** Says why a message is not acted on, unless that has just been said. */
  #refuse(place: Place, why: string): void {
    const streak = `${place} ${this.#accepted.get(place)}`;
    if (this.#refusals.admit(streak, Date.now() / 1000)) this.bot.outbox.tell(place, why);
  }

  #excess(
    { place, sender, date }: Pick<Job, "place" | "sender" | "date">,
    queued: number,
  ): string | undefined {
    const { queueLimit, messagesPerMinute } = this.bot.config;
    if (queued >= queueLimit) {
      return `The queue is full: the limit is ${count(queueLimit, "message")}. Wait until one has finished.`;
    }
    // By the message's own date, since a backlog arrives all at once.
    if (this.#messages.admit(`${place} ${sender}`, date)) return undefined;
    return `Too many messages: the limit is ${messagesPerMinute} a minute. Wait until the minute is over.`;
  }
}
