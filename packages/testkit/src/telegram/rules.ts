import { type BotMessage, badRequest, type Params, Rejection } from "./wire.js";

const TAGS = new Set(["b", "i", "u", "s", "a", "code", "pre", "blockquote"]);
const NAMED_ENTITIES: Record<string, string> = { lt: "<", gt: ">", amp: "&", quot: '"' };
const TOKEN = /<(\/?)([a-z]+)((?: [a-z]+="[^"<>]*")*)>|&(lt|gt|amp|quot);|[^<>&]+|./gsu;

/** Checks a message's text and buttons as Telegram does, and returns what a client would show. */
export function checkContent(params: Params): Pick<BotMessage, "text" | "html" | "buttons"> {
  const raw = params.text ?? params.caption ?? "";
  if (/\p{Cs}/u.test(raw)) throw badRequest("text must be encoded in UTF-8");
  if (Buffer.byteLength(raw) > 32_768) throw badRequest("message is too long");
  const html = params.parse_mode === "HTML" ? raw : undefined;
  const text = (html === undefined ? raw : parseTelegramHtml(html)).trim();
  if (text === "" && !params.document) throw badRequest("message text is empty");
  if ([...text].length > (params.document ? 1024 : 4096)) throw badRequest("message is too long");

  const buttons = params.reply_markup?.inline_keyboard.flat() ?? [];
  const sizes = buttons.map((button) => Buffer.byteLength(button.callback_data));
  if (sizes.some((size) => size < 1 || size > 64)) throw badRequest("BUTTON_DATA_INVALID");
  return { text, html, buttons };
}

/** The text of a message in Telegram's HTML. Throws on markup that Telegram rejects or would drop. */
export function parseTelegramHtml(html: string): string {
  const open: string[] = [];
  let text = "";
  let entities = 0;
  let attributeBytes = 0;
  for (const { 0: token, 1: slash, 2: tag, 3: attributes = "", 4: entity, index } of html.matchAll(TOKEN)) {
    const fault = (what: string): Rejection => badRequest(`can't parse entities: ${what} at offset ${index}`);
    if (entity) text += NAMED_ENTITIES[entity];
    else if (!tag) {
      if (/^[<>&]/.test(token)) throw fault(`unescaped "${token}"`);
      text += token;
    } else if (slash) {
      if (open.pop() !== tag) throw fault(`unmatched end tag "${tag}"`);
    } else {
      if (!TAGS.has(tag) || !mayNest(open, tag)) throw fault(`unsupported start tag "${tag}"`);
      if (!(tag === "code" && open.at(-1) === "pre")) entities++;
      attributeBytes += Buffer.byteLength(attributes);
      open.push(tag);
    }
  }
  if (open.length > 0) throw badRequest(`can't parse entities: can't find end tag for "${open.at(-1)}"`);
  if (entities > 100 || attributeBytes > 9500) throw badRequest("ENTITIES_TOO_LONG");
  return text;
}

function mayNest(open: string[], tag: string): boolean {
  if (open.at(-1) === "pre") return tag === "code";
  if (tag === "code" || tag === "pre") return open.every((outer) => outer === "blockquote");
  return !open.includes("code") && !open.includes(tag);
}

/** Checks the command menu. */
export function checkCommands({ commands = [] }: Params): void {
  for (const { command, description } of commands) {
    if (!/^[a-z0-9_]{1,32}$/.test(command)) throw badRequest("BOT_COMMAND_INVALID");
    if (description.length < 1 || description.length > 256)
      throw badRequest("command description is invalid");
  }
}

/** Counts sends and edits, and answers 429 past about one a second in a chat, 20 a minute in a group, 30 a second in all. */
export class FloodControl {
  #sends: { chatId: number; at: number }[] = [];

  count(chatId: number): void {
    const now = Date.now();
    this.#sends = this.#sends.filter(({ at }) => now - at < 60_000);
    const inChat = this.#sends.filter((send) => send.chatId === chatId);
    const within = (ms: number, sends: { at: number }[]): number =>
      sends.filter(({ at }) => now - at < ms).length;
    if (within(1000, this.#sends) >= 30 || (chatId < 0 ? inChat.length >= 20 : within(5000, inChat) >= 8)) {
      throw new Rejection(429, "Too Many Requests: retry after 1", { retry_after: 1 });
    }
    this.#sends.push({ chatId, at: now });
  }
}
