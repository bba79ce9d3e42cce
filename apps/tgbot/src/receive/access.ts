import type { Message, User } from "grammy/types";

/** Telegram's stand-ins for an anonymous admin, a channel, and a channel's post in its group. Many people share each. */
const SHARED_USERS = new Set([1087968824, 136817688, 777000]);

/** The person behind a message or a press, unless it comes from a bot or in the name of a group or channel. */
export function personOf({ from, sender_chat }: Pick<Message, "from" | "sender_chat">): User | undefined {
  return from && !from.is_bot && !sender_chat && !SHARED_USERS.has(from.id) ? from : undefined;
}
