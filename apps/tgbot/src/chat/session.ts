import type { Conversation } from "@handrail/agent-core";
import type { Bot } from "../bot.js";
import type { Place } from "../telegram/place.js";

/** A chat's conversation. It is opened on use and closed when idle, so that a terminal can take it over. */
export class Session {
  /** How often /apply has been started. Each starts a new turn for /undo, even while one is running. */
  applies = 0;
  #opened: Promise<Conversation> | undefined;
  #closing: Promise<void> | undefined;
  #users = 0;
  #idleTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly place: Place,
    private readonly bot: Pick<Bot, "agent" | "config" | "state" | "lifetime">,
  ) {}

  /** Runs `action` with the conversation open. */
  async use<T>(action: (conversation: Conversation) => Promise<T>): Promise<T> {
    const { config, lifetime } = this.bot;
    clearTimeout(this.#idleTimer);
    this.#users++;
    try {
      this.#opened ??= this.#open();
      return await action(await this.#opened);
    } finally {
      const close = (): void => lifetime.attempt(`close the session of chat ${this.place}`, this.#close());
      if (--this.#users === 0) this.#idleTimer = setTimeout(close, config.idleSeconds * 1000);
    }
  }

  /** Goes on in another conversation. The command that made it has closed the old one. */
  switchTo(conversation: Conversation): void {
    this.#opened = Promise.resolve(conversation);
    this.bot.state.data.chats[this.place] = { session: conversation.id };
  }

  /** Leaves the conversation, which stays stored. The next use starts a new one. */
  async clear(): Promise<void> {
    this.bot.state.data.chats[this.place] = {};
    await this.#close();
  }

  async #open(): Promise<Conversation> {
    const { agent, state } = this.bot;
    await this.#closing;
    const record = state.chat(this.place);
    const conversation = await agent
      .open({ id: record.session, origin: this.place })
      .catch((error: Error) => {
        this.#opened = undefined;
        throw new Error(`${error.message}\nNothing was run. /clear starts a new conversation here.`);
      });
    if (record.session !== conversation.id) {
      record.session = conversation.id;
      await state.save();
    }
    return conversation;
  }

  #close(): Promise<void> {
    const closed = this.#opened?.then((conversation) => conversation.close()) ?? Promise.resolve();
    this.#opened = undefined;
    // The caller reports a failure; the next opening only has to wait.
    this.#closing = Promise.allSettled([this.#closing, closed]).then(() => {});
    return closed;
  }
}
