import type { Message, User } from "grammy/types";
import type { Job } from "../state/format.js";
import { contentOf, filesOf } from "./content.js";
import { withMarks } from "./marks.js";

const WITHHELD =
  "[Withheld: its writer may not use this bot. If you need it, ask the person to forward it or paste it.]";

/** The message that this one answers. In a topic, Telegram makes every other one an answer to the topic's creation. */
export function repliedTo({ reply_to_message: original }: Message): Message["reply_to_message"] {
  return original?.forum_topic_created ? undefined : original;
}

/** What a reply quotes: the part that was picked, or else the whole message. Never a stranger's words. */
export function quotationOf(message: Message, isTrusted: (writer: User) => boolean): Job["quoted"] {
  const { quote, external_reply: external, chat } = message;
  const original = repliedTo(message);
  if (!original && !quote) return undefined;

  const writer = writerOfQuoted(message);
  const isOurs = (chat.type === "private" && !external) || (writer !== undefined && isTrusted(writer));
  if (!isOurs) return { text: WITHHELD, files: [] };

  const content = contentOf(quote ?? original ?? {});
  const files = filesOf(content);
  const text = withMarks(content.text, content.entities);
  return { text: text || (files.length > 0 ? "" : "[A message without text.]"), files };
}

/** Undefined if it was written in the name of a group or channel. */
function writerOfQuoted(message: Message): User | undefined {
  const origin = message.external_reply?.origin;
  if (origin?.type === "user") return origin.sender_user;
  const original = repliedTo(message);
  return original?.sender_chat ? undefined : original?.from;
}
