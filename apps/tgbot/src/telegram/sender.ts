import { setMaxListeners } from "node:events";
import type { InlineKeyboardMarkup } from "grammy/types";
import { type Api, InputFile } from "grammy/web";
import { type Piece, plainTexts } from "../text/pieces.js";
import { apiCodeOf, describeError, forApi, isTemporary, movedTo, retryDelayMs } from "./api.js";
import { Pace, type Priority } from "./pace.js";
import { addressOf, type Place } from "./place.js";

/** An inline button. `data` comes back when it is pressed, and may be at most 64 bytes. */
export interface Button {
  label: string;
  data: string;
}

/** How something is sent. */
interface Delivery {
  priority?: Priority;
  buttons?: Button[];
  /** Default: no limit. */
  attempts?: number;
  /** Gives up the waiting. A request that has left is not called back, since it may arrive all the same. */
  signal?: AbortSignal;
}

type Address = ReturnType<typeof addressOf>;

interface SenderOptions {
  /** A multiple of Telegram's rates. */
  speed: number;
  /** Knows the groups that have a new id. */
  moves: { idOf(chatId: number): number; note(from: number, to: number): void };
  log(line: string): void;
}

/** Telegram allows about 1 send a second in a chat, 20 a minute in a group, 30 a second in all. */
const RATES = {
  private: { limit: 4, windowMs: 4000, reserved: 0 },
  // With a window this long, /stop could otherwise go unanswered for half a minute.
  group: { limit: 10, windowMs: 31_000, reserved: 1 },
  all: { limit: 28, windowMs: 1000, reserved: 0 },
};

/** Each retry holds up the whole chat, which an edit is not worth for long, nor a file that may be too big for the line. */
const FEW_ATTEMPTS = 3;

/** Without a preview, Telegram does not fetch an address that the model wrote. */
const NO_PREVIEW = { link_preview_options: { is_disabled: true } };

/** Sends within Telegram's rates, and tries again for as long as a fault is temporary. */
export class Sender {
  readonly #chats = new Map<number, Pace>();
  /** The messages sent to a group since it moved, as "place:id". Its earlier ones cannot be edited any more. */
  readonly #sentSinceMove = new Set<string>();
  readonly #all: Pace;
  readonly #closing = new AbortController();

  constructor(
    private readonly api: Api,
    private readonly options: SenderOptions,
  ) {
    this.#all = this.#newPace("all");
    setMaxListeners(0, this.closed);
  }

  /** Aborts when sending has ended. */
  get closed(): AbortSignal {
    return this.#closing.signal;
  }

  /** Fails every send that is waiting or under way, and all later ones. */
  close(): void {
    this.#closing.abort();
  }

  /** Sends a message and returns its id. If the markup is rejected, the text goes out plain. */
  async send(place: Place, piece: Piece, delivery: Delivery = {}): Promise<number> {
    const post = async (text: string, parse_mode?: "HTML", buttons?: Button[]): Promise<number> => {
      const params = { ...NO_PREVIEW, ...keyboard(buttons), text, parse_mode };
      const { message_id } = await this.#call(place, delivery, (to, signal) =>
        this.api.raw.sendMessage({ ...to, ...params }, signal),
      );
      if (this.#hasMoved(place)) this.#sentSinceMove.add(`${place}:${message_id}`);
      return message_id;
    };
    try {
      return await post(piece.html, "HTML", delivery.buttons);
    } catch (error) {
      if (apiCodeOf(error) !== 400) throw error;
      const texts = plainTexts(piece);
      for (const text of texts.slice(0, -1)) await post(text);
      return post(texts.at(-1) ?? "", undefined, delivery.buttons);
    }
  }

  /** Replaces a message's text and removes its buttons. */
  async edit(place: Place, messageId: number, piece: Piece, delivery: Delivery = {}): Promise<void> {
    const put = async (text: string, parse_mode?: "HTML"): Promise<void> => {
      const params = { message_id: messageId, ...NO_PREVIEW, text, parse_mode };
      await this.#call(place, { ...delivery, attempts: FEW_ATTEMPTS }, async ({ chat_id }, signal) => {
        // In the new chat, that id could be another message's.
        if (this.#hasMoved(place) && !this.#sentSinceMove.has(`${place}:${messageId}`)) return;
        await this.api.raw.editMessageText({ chat_id, ...params }, signal);
      });
    };
    await put(piece.html, "HTML").catch(async (error: unknown) => {
      if (apiCodeOf(error) !== 400) throw error;
      if (!describeError(error).includes("message is not modified")) await put(piece.plain);
    });
  }

  /** Sends a text as a file. */
  async sendFile(place: Place, name: string, content: string, delivery: Delivery = {}): Promise<void> {
    const document = new InputFile(Buffer.from(content), name);
    await this.#call(place, { ...delivery, attempts: FEW_ATTEMPTS }, (to, signal) =>
      this.api.raw.sendDocument({ ...to, document }, signal),
    );
  }

  /** Ends a button's spinner. Tried once: a late answer is refused. */
  async answerPress(id: string, text: string): Promise<void> {
    await this.api.answerCallbackQuery(id, { text }, forApi(this.closed));
  }

  async #call<T>(
    place: Place,
    { priority = "answer", attempts = Number.POSITIVE_INFINITY, signal = this.closed }: Delivery,
    request: (to: Address, signal: ReturnType<typeof forApi>) => Promise<T>,
  ): Promise<T> {
    const { moves, log } = this.options;
    const address = addressOf(place);
    const pace = this.#paceOf(address.chat_id);
    for (let failures = 1; ; failures++) {
      await pace.take(priority, signal);
      await this.#all.take(priority, signal);
      const chat_id = moves.idOf(address.chat_id);
      try {
        return await request({ ...address, chat_id }, forApi(this.closed));
      } catch (error) {
        this.closed.throwIfAborted();
        const newId = movedTo(error) ?? chat_id;
        if (newId !== chat_id) {
          moves.note(address.chat_id, newId);
          continue;
        }
        if (!isTemporary(error) || failures >= attempts) throw error;
        if (failures === 1) log(`Sending to chat ${place} failed (${describeError(error)}). Retrying.`);
        pace.pause(retryDelayMs(error, failures));
      }
    }
  }

  #hasMoved(place: Place): boolean {
    const { chat_id } = addressOf(place);
    return this.options.moves.idOf(chat_id) !== chat_id;
  }

  #paceOf(chatId: number): Pace {
    const pace = this.#chats.get(chatId) ?? this.#newPace(chatId < 0 ? "group" : "private");
    this.#chats.set(chatId, pace);
    return pace;
  }

  #newPace(scope: keyof typeof RATES): Pace {
    const { limit, windowMs, reserved } = RATES[scope];
    return new Pace(limit, windowMs / this.options.speed, reserved);
  }
}

function keyboard(buttons: Button[] = []): { reply_markup?: InlineKeyboardMarkup } {
  const row = buttons.map(({ label, data }) => ({ text: label, callback_data: data }));
  return row.length > 0 ? { reply_markup: { inline_keyboard: [row] } } : {};
}
