import type { Message } from "grammy/types";
import { type Place, placeOf } from "../telegram/place.js";
import type { State } from "./format.js";

/**
 * The groups that have become supergroups, and so have a new id. A place keeps its first name, so its conversation,
 * queue, running turn and schedules go on untouched. Only what comes in and what goes out is translated.
 */
export class Moves {
  constructor(private readonly state: State) {}

  /** Remembers a move. The next save stores it. */
  note(from: number, to: number): void {
    this.state.moved = { ...this.state.moved, [from]: to };
  }

  /** Takes in Telegram's notice in the old or the new chat, whoever caused it, if the bot has worked there. */
  notice({ chat, migrate_from_chat_id: from = chat.id, migrate_to_chat_id: to = chat.id }: Message): void {
    const { chats, jobs } = this.state;
    if (from !== to && (from in chats || jobs.some(({ place }) => place === String(from))))
      this.note(from, to);
  }

  /** The id that a chat has now. */
  idOf(chatId: number): number {
    return this.state.moved?.[chatId] ?? chatId;
  }

  /** The place that a message belongs to. */
  placeOf(message: Parameters<typeof placeOf>[0]): Place {
    const place = placeOf(message);
    // It has a conversation of its own if the bot heard of the move too late.
    if (place in this.state.chats) return place;
    return Object.entries(this.state.moved ?? {}).find(([, to]) => String(to) === place)?.[0] ?? place;
  }
}
