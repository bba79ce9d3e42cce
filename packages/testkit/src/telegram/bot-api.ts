import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { writeFiles } from "../workspace.js";
import { checkCommands, checkContent, type FloodControl } from "./rules.js";
import { Updates } from "./updates.js";
import { type BotMessage, badRequest, nowInSeconds, type Params, Rejection } from "./wire.js";

export const BOT = { id: 424242, is_bot: true, first_name: "Handrail", username: "handrail_test_bot" };

/** What Telegram remembers for one bot, and the methods that act on it. */
export class BotApi {
  readonly updates = new Updates();
  /** The bot's messages by chat, oldest first. */
  readonly messages = new Map<number, BotMessage[]>();
  /** The topics that exist, as "chat/topic". */
  readonly topics = new Set<string>();
  /** The new id of each group that has become a supergroup. */
  readonly moved = new Map<number, number>();
  /** What people have uploaded, by file id. */
  readonly files = new Map<string, Uint8Array>();
  /** The bot's answer to each button press, or undefined while there is none. */
  readonly presses = new Map<string, string | undefined>();
  /** The command menu. */
  commands: string[] = [];
  #lastId = 0;

  constructor(
    private readonly floodControl?: FloodControl,
    private readonly disk?: { dir: string; local: boolean },
  ) {}

  /** A number that no message, file or press has yet. */
  newId(): number {
    return ++this.#lastId;
  }

  call(method: string, params: Params): unknown {
    const migrate_to_chat_id = this.moved.get(Number(params.chat_id));
    if (migrate_to_chat_id !== undefined)
      throw new Rejection(400, "Bad Request: group chat was upgraded to a supergroup chat", {
        migrate_to_chat_id,
      });
    switch (method) {
      case "getMe":
        return BOT;
      case "getUpdates":
        return this.updates.poll(params);
      case "deleteWebhook":
        this.updates.webhook = false;
        return true;
      case "setMyCommands":
        checkCommands(params);
        this.commands = params.commands?.map(({ command }) => command) ?? [];
        return true;
      case "sendMessage":
      case "sendDocument":
        return this.#send(params);
      case "editMessageText":
        return this.#edit(params);
      case "answerCallbackQuery":
        return this.#answer(params);
      case "getFile":
        return this.#describeFile(params);
      default:
        throw new Rejection(404, "Not Found: method not found");
    }
  }

  #send(params: Params): object {
    const chatId = Number(params.chat_id);
    const topicId = params.message_thread_id === undefined ? undefined : Number(params.message_thread_id);
    const messages = this.messages.get(chatId);
    if (!messages) throw badRequest("chat not found");
    if (topicId !== undefined && !this.topics.has(`${chatId}/${topicId}`)) {
      throw badRequest("message thread not found");
    }
    const content = checkContent(params);
    this.floodControl?.count(chatId);
    const [id, date] = [this.newId(), nowInSeconds()];
    messages.push({ id, chatId, topicId, date, document: params.document, edits: 0, ...content });
    return { message_id: id, date, chat: { id: chatId }, text: content.text };
  }

  #edit(params: Params): true {
    const message = this.messages.get(Number(params.chat_id))?.find(({ id }) => id === params.message_id);
    if (!message) throw badRequest("message to edit not found");
    const content = checkContent(params);
    if (isDeepStrictEqual({ ...message, ...content }, message)) throw badRequest("message is not modified");
    this.floodControl?.count(message.chatId);
    Object.assign(message, content, { edits: message.edits + 1 });
    return true;
  }

  #answer({ callback_query_id: id = "", text = "" }: Params): true {
    if (!this.presses.has(id) || this.presses.get(id) !== undefined) {
      throw badRequest("query is too old and response timeout expired or query ID is invalid");
    }
    if (text.length > 200) throw badRequest("MESSAGE_TOO_LONG");
    this.presses.set(id, text);
    return true;
  }

  #describeFile({ file_id = "" }: Params): object {
    const bytes = this.files.get(file_id);
    if (!bytes) throw badRequest("invalid file_id");
    if (bytes.length > 20 * 2 ** 20) throw badRequest("file is too big");
    const path = `documents/${file_id}`;
    if (this.disk) writeFiles(this.disk.dir, { [path]: bytes });
    const file_path = this.disk?.local ? join(this.disk.dir, path) : path;
    return { file_id, file_unique_id: file_id, file_size: bytes.length, file_path };
  }
}
