/** A call's parameters. An uploaded file stands in place of its `attach://` name. */
export interface Params {
  chat_id?: number | string;
  message_thread_id?: number | string;
  message_id?: number;
  text?: string;
  caption?: string;
  parse_mode?: string;
  reply_markup?: { inline_keyboard: Button[][] };
  document?: Upload;
  offset?: number;
  limit?: number;
  timeout?: number;
  allowed_updates?: string[];
  callback_query_id?: string;
  file_id?: string;
  commands?: { command: string; description: string }[];
}

export interface Button {
  text: string;
  callback_data: string;
}

export interface Upload {
  name: string;
  content: string;
}

/** A message from the bot, as a client would show it now. */
export interface BotMessage {
  id: number;
  chatId: number;
  topicId: number | undefined;
  /** In seconds. */
  date: number;
  /** With the markup parsed away. */
  text: string;
  /** As it was sent, if it was sent as HTML. */
  html: string | undefined;
  buttons: Button[];
  document: Upload | undefined;
  edits: number;
}

/** An error answer of the Bot API. */
export class Rejection extends Error {
  constructor(
    readonly code: number,
    description: string,
    readonly parameters?: { retry_after?: number; migrate_to_chat_id?: number },
  ) {
    super(description);
  }
}

export function badRequest(cause: string): Rejection {
  return new Rejection(400, `Bad Request: ${cause}`);
}

export function nowInSeconds(): number {
  return Math.floor(Date.now() / 1000);
}
