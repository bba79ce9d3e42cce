import type { Message } from "grammy/types";

/** A chat, as "chat id", or one of its topics, as "chat id/topic id". */
export type Place = string;

/** Matches a {@link Place}. */
export const PLACE = /^-?\d+(\/\d+)?$/;

/** Where a message is. A plain reply has a thread id too, which Telegram would refuse if it were sent back. */
export function placeOf(message: Pick<Message, "chat" | "is_topic_message" | "message_thread_id">): Place {
  const { chat, is_topic_message, message_thread_id: topic } = message;
  return is_topic_message && topic !== undefined && topic !== 1 ? `${chat.id}/${topic}` : String(chat.id);
}

/** The parameters that send something to a place. */
export function addressOf(place: Place): { chat_id: number; message_thread_id?: number } {
  const [chat, topic] = place.split("/");
  return { chat_id: Number(chat), ...(topic ? { message_thread_id: Number(topic) } : {}) };
}
