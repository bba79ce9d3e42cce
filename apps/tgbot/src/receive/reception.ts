import type { CallbackQuery, Message, Update, User } from "grammy/types";
import type { Bot } from "../bot.js";
import { NO_LONGER_OPEN } from "../chat/buttons.js";
import { Chat } from "../chat/chat.js";
import { CONTROLS } from "../chat/control.js";
import { TEXT_ONLY } from "../chat/prompt.js";
import { interruptionOf } from "../chat/replies.js";
import type { Job } from "../state/format.js";
import type { Place } from "../telegram/place.js";
import { BATCH_SIZE } from "../telegram/poll.js";
import { personOf } from "./access.js";
import { Limits } from "./limits.js";
import { readMessage } from "./message.js";
import { takePress } from "./press.js";
import { RateLimit } from "./rate-limit.js";

/** Only the last batch can be unconfirmed, and a batch has at most 100 updates. */
const REMEMBERED_UPDATES = 200;
const MAX_HELD_SECONDS = 7 * 24 * 3600;

/** Decides what becomes of each update. It waits for nothing but the disk, so /stop always gets through. */
export class Reception {
  readonly #chats = new Map<Place, Chat>();
  readonly #strangers = new RateLimit(1);
  readonly #limits: Limits;

  constructor(private readonly bot: Bot) {
    this.#limits = new Limits(bot);
  }

  /** Picks up what an earlier process left: reports what it had started, and queues what it had not. */
  async recover(): Promise<void> {
    const { state, outbox, config, lifetime } = this.bot;
    for (const job of state.data.jobs) {
      const isForgotten = job.status === "held" && Date.now() / 1000 - job.date > MAX_HELD_SECONDS;
      if (isForgotten || !config.allowedUsers.has(job.sender)) state.removeJob(job);
      else if (job.status === "waiting") this.#chatAt(job.place).admit(job);
      else if (job.status === "started") {
        state.removeJob(job);
        state.chat(job.place).summary = undefined;
        lifetime.run(outbox.post(job.place, interruptionOf(job, this.bot)));
      }
    }
    await state.save();
  }

  /** Takes in updates, and resolves once they are stored. None is from before `since`. */
  async receive(updates: Update[], since: number): Promise<void> {
    const { data } = this.bot.state;
    if (updates.length >= BATCH_SIZE) this.bot.admission.noteBacklog();
    for (const { update_id, message, callback_query: query } of updates) {
      // The id alone could be an old one again: after a silent week, Telegram picks the next at random.
      const key = `${update_id}:${query?.id ?? `${message?.message_id}:${message?.date}`}`;
      if (data.seen.includes(key)) continue;
      data.seen.push(key);
      if (message) this.#screen(message);
      if (query) this.#takeQuery(query, since);
    }
    data.seen = data.seen.slice(-REMEMBERED_UPDATES);
    await this.bot.state.save();
  }

  #screen(message: Message): void {
    this.bot.moves.notice(message);
    const person = personOf(message);
    if (!person) return;
    if (this.bot.config.allowedUsers.has(person.id)) this.#takeMessage(message, person.id);
    else this.#turnAway(person, message);
  }

  #takeMessage(message: Message, sender: number): void {
    const { bot } = this;
    const chat = this.#chatAt(bot.moves.placeOf(message));
    const request = readMessage(message, { sender, place: chat.place }, bot);
    const isForUs = request.isAddressed || !bot.config.onlyWhenAddressed;
    if (request.status === "not-text" && isForUs)
      this.#limits.decline(chat.place, sender, message, TEXT_ONLY);
    if (request.status !== "job") return;
    chat.paste.measure(request.job, message.text);
    // Only the first part of a long text, or of several files, names the bot.
    if (!isForUs) return void chat.paste.absorb(request.job);
    const control = CONTROLS.get(request.command ?? "");
    if (control) bot.outbox.tell(chat.place, ...control(chat, bot));
    else this.#takeJob(request.job, chat, message.reply_to_message?.message_id);
  }

  #takeJob(job: Job, chat: Chat, repliedTo: number | undefined): void {
    const { approvals, outbox, state } = this.bot;
    const isReply = repliedTo !== undefined && job.kind === "prompt" && job.files.length === 0;
    if (isReply && approvals.refuseByReply(job.place, repliedTo, job.text)) return;
    if (chat.paste.absorb(job) || !this.#limits.admit(job, chat.jobs.length)) return;
    if (approvals.isWaiting(job.place))
      outbox.tell(job.place, "Queued behind the request above, which needs an answer.");
    state.data.jobs.push(job);
    chat.admit(job);
  }

  #takeQuery({ id, from, message, data = "" }: CallbackQuery, since: number): void {
    const { bot } = this;
    let answer = "You may not use this bot.";
    if (personOf({ from }) && bot.config.allowedUsers.has(from.id)) {
      const press = { data, sender: from.id, earliest: Math.max(since, message?.date ?? 0) };
      answer = message ? takePress(press, this.#chatAt(bot.moves.placeOf(message)), bot) : NO_LONGER_OPEN;
    }
    bot.lifetime.attempt("answer a button", bot.sender.answerPress(id, answer));
  }

  #turnAway({ id }: User, { chat }: Message): void {
    const { config, outbox, log } = this.bot;
    if (chat.type !== "private" || !this.#strangers.admit(String(id), Date.now() / 1000)) return;
    log(`Ignored user ${id}, who is not in TGBOT_ALLOWED_USERS.`);
    if (config.allowedUsers.size === 0) outbox.tell(String(chat.id), `Your Telegram user id is ${id}.`);
  }

  #chatAt(place: Place): Chat {
    const chat = this.#chats.get(place) ?? new Chat(place, this.bot);
    this.#chats.set(place, chat);
    return chat;
  }
}
