import { waitFor } from "../wait-for.js";
import { BOT, type BotApi } from "./bot-api.js";
import { type BotMessage, nowInSeconds } from "./wire.js";

export interface ChatOptions {
  /** Who types and presses. */
  user: number;
  /** Negative for a group. Default: the user's private chat. */
  id?: number;
  topic?: number;
}

const STYLES: Record<string, string> = {
  __: "italic",
  "**": "bold",
  "~~": "strikethrough",
  "||": "spoiler",
  "`": "code",
};

/** A person's side of one chat or forum topic. */
export class TelegramChat {
  readonly #api: BotApi;
  readonly #from: { id: number; is_bot: false; first_name: string };
  readonly #chat: { id: number; type: string };
  readonly #topic: number | undefined;

  constructor(api: BotApi, { user, id = user, topic }: ChatOptions) {
    this.#api = api;
    this.#from = { id: user, is_bot: false, first_name: `User ${user}` };
    this.#chat = { id, type: id < 0 ? "supergroup" : "private" };
    this.#topic = topic;
    if (!api.messages.has(id)) api.messages.set(id, []);
    if (topic !== undefined) api.topics.add(`${id}/${topic}`);
  }

  /** What the bot has sent here, oldest first. */
  get messages(): BotMessage[] {
    return this.#api.messages.get(this.#chat.id)?.filter(({ topicId }) => topicId === this.#topic) ?? [];
  }

  /** Sends a text. `fields` add to the Bot API's `Message` or override it. */
  say(text: string, fields: object = {}): void {
    if ([...text].length > 4096) throw new RangeError("A Telegram message holds at most 4,096 characters.");
    const length = /^\/\w+(@\w+)?/.exec(text)?.[0].length;
    this.send({
      text,
      entities: length ? [{ type: "bot_command", offset: 0, length }] : undefined,
      ...fields,
    });
  }

  /** Sends a text as the desktop client does, which turns `__`, `**`, `~~`, `||` and backticks into entities. */
  type(typed: string, fields: object = {}): void {
    const entities: object[] = [];
    let removed = 0;
    const text = typed.replace(
      /(__|\*\*|~~|\|\||`)(.+?)\1/g,
      (_all, mark: string, words: string, at: number) => {
        entities.push({ type: STYLES[mark], offset: at - removed, length: words.length });
        removed += 2 * mark.length;
        return words;
      },
    );
    this.say(text, { entities, ...fields });
  }

  /** The fields that make a message a reply to one of the bot's. */
  replyTo({ id, date, text }: BotMessage): object {
    return { reply_to_message: { ...this.#envelope(id, date), from: BOT, text } };
  }

  /** Makes this group a supergroup, and returns the new chat. Without `notices`, the bot hears nothing of it. */
  upgrade(id: number, { notices = true } = {}): TelegramChat {
    const moved = new TelegramChat(this.#api, { user: this.#from.id, id });
    this.#api.moved.set(this.#chat.id, id);
    if (notices) {
      moved.send({ migrate_from_chat_id: this.#chat.id, sender_chat: moved.#chat });
      this.send({ migrate_to_chat_id: id });
    }
    return moved;
  }

  /** Sends a file as a document. */
  upload(name: string, content: string | Uint8Array, fields: object = {}): void {
    const [id, bytes] = [`file-${this.#api.newId()}`, Buffer.from(content)];
    this.#api.files.set(id, bytes);
    const document = { file_id: id, file_unique_id: id, file_name: name, file_size: bytes.length };
    this.send({ document, ...fields });
  }

  /** Sends a message of any kind. */
  send(fields: object): void {
    const message = { ...this.#envelope(this.#api.newId(), nowInSeconds()), from: this.#from, ...fields };
    this.#api.updates.push({ message });
  }

  /** Presses the button with that label, and resolves to the text of the bot's answer to the press. */
  async press(message: BotMessage, label: string): Promise<string> {
    const button = message.buttons.find(({ text }) => text === label);
    if (!button) throw new Error(`There is no button "${label}" below "${message.text}".`);
    const id = String(this.#api.newId());
    const shown = { ...this.#envelope(message.id, message.date), from: BOT, text: message.text };
    this.#api.presses.set(id, undefined);
    this.#api.updates.push({
      callback_query: {
        id,
        from: this.#from,
        chat_instance: "1",
        message: shown,
        data: button.callback_data,
      },
    });
    await waitFor(`an answer to the press on "${label}"`, () => this.#api.presses.get(id) !== undefined);
    return this.#api.presses.get(id) ?? "";
  }

  /** Waits for the `nth` message that holds `text`, and returns it as it looks at that moment. */
  async expect(text: string | RegExp, nth = 1): Promise<BotMessage> {
    const matches = (message: BotMessage): boolean =>
      typeof text === "string" ? message.text.includes(text) : text.test(message.text);
    try {
      return { ...(await waitFor(String(text), () => this.messages.filter(matches)[nth - 1])) };
    } catch (cause) {
      const shown = JSON.stringify(this.messages.map((message) => message.text.slice(0, 300)));
      throw new Error(`The bot never said ${text}. It said: ${shown}`, { cause });
    }
  }

  #envelope(id: number, date: number): object {
    const topic = this.#topic === undefined ? {} : { message_thread_id: this.#topic, is_topic_message: true };
    return { message_id: id, date, chat: this.#chat, ...topic };
  }
}
