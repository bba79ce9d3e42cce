import type { Document, Message, MessageEntity } from "grammy/types";
import type { Job } from "../state/format.js";
import { readRich } from "./rich.js";

/** What can be read of a message. */
export interface Content {
  /** As Telegram gives it, without the marks that `entities` stand for. */
  text: string;
  entities: MessageEntity[];
  documents: Document[];
}

type Readable = Pick<
  Message,
  "text" | "entities" | "caption" | "caption_entities" | "document" | "rich_message"
>;

/** The text and files of a message, however it was written. */
export function contentOf(message: Readable): Content {
  const { text, caption, entities, caption_entities, document, rich_message } = message;
  if (rich_message) return { ...readRich(rich_message.blocks), entities: [] };
  return {
    text: text ?? caption ?? "",
    entities: entities ?? caption_entities ?? [],
    // A GIF is given as a document too.
    documents: document && !("animation" in message) ? [document] : [],
  };
}

/** Files as a job stores them. */
export function filesOf({ documents }: Content): Job["files"] {
  return documents.map(({ file_id, file_name }) => ({ id: file_id, name: file_name ?? "file" }));
}
