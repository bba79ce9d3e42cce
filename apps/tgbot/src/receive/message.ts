import { randomUUID } from "node:crypto";
import { isCommand } from "@handrail/agent-core";
import type { Message } from "grammy/types";
import { MAX_INPUT } from "../chat/prompt.js";
import type { Job } from "../state/format.js";
import { placeOf } from "../telegram/place.js";

/** What a message asks for. */
type Request = { status: "job"; job: Job; command?: string } | { status: "not-text" | "not-for-us" };

/** What people send on purpose. The other kinds are Telegram's own notes, such as "topic created". */
const MEDIA = [
  "animation",
  "audio",
  "checklist",
  "contact",
  "dice",
  "game",
  "location",
  "paid_media",
  "photo",
  "poll",
  "sticker",
  "story",
  "video",
  "video_note",
  "voice",
] satisfies (keyof Message)[];

/** Reads an allowed person's message. Nothing is taken from a message that it quotes, which could be a stranger's. */
export function readMessage(message: Message, sender: number, botName: string): Request {
  const { document, date, forward_origin } = message;
  if (MEDIA.some((kind) => kind in message) || (document?.file_size ?? 0) > MAX_INPUT)
    return { status: "not-text" };
  if (message.text === undefined && !document) return { status: "not-for-us" };

  const text = withLinks(message);
  const files = document ? [{ id: document.file_id, name: document.file_name ?? "file" }] : [];
  const place = placeOf(message);
  const job: Job = { id: randomUUID(), place, sender, date, kind: "prompt", text, files, status: "waiting" };
  if (forward_origin) return { status: "job", job: { ...job, text: `Forwarded message:\n${text}` } };

  const [head = "", name = "", addressee] = /^\/(\w+)(?:@(\w+))?(?=\s|$)/.exec(text) ?? [];
  if (addressee && addressee.toLowerCase() !== botName.toLowerCase()) return { status: "not-for-us" };
  const command = name.toLowerCase();
  const line = `/${command}${text.slice(head.length)}`;
  if (!head || document || !isCommand(line)) return { status: "job", job };
  return { status: "job", job: { ...job, kind: "command", text: line }, command };
}

/** The address behind a link's words is not part of the text. */
function withLinks({ text, caption, entities, caption_entities }: Message): string {
  let result = text ?? caption ?? "";
  for (const entity of (entities ?? caption_entities ?? []).toReversed()) {
    const end = entity.offset + entity.length;
    if (entity.type === "text_link") result = `${result.slice(0, end)} (${entity.url})${result.slice(end)}`;
  }
  return result;
}
