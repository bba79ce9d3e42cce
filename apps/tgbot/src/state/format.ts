import { SetupError } from "@handrail/agent-core/settings";
import { z } from "zod";
import { PLACE } from "../telegram/place.js";

const FORMAT = "handrail-tgbot";
const VERSION = 1;

const place = z.string().regex(PLACE);

const files = z.array(z.object({ id: z.string(), name: z.string() }));

const job = z.object({
  id: z.string(),
  place,
  sender: z.number(),
  /** When it was sent, in seconds. */
  date: z.number(),
  kind: z.enum(["prompt", "command", "button"]),
  text: z.string(),
  files,
  /** What it replies to. */
  quoted: z.object({ text: z.string(), files }).optional(),
  /** "held": it is old, and the person has been asked whether it should still run. */
  status: z.enum(["waiting", "started", "held"]),
});

const letter = z.object({
  place,
  html: z.string(),
  plain: z.string(),
  buttons: z.array(z.object({ label: z.string(), data: z.string() })).optional(),
});

const chat = z.object({
  session: z.string().optional(),
  /** The job whose summary has the Commit and Undo buttons that still apply. */
  summary: z.string().optional(),
});

const state = z.object({
  format: z.literal(FORMAT),
  version: z.literal(VERSION),
  /** The latest updates. Telegram sends them again if we die before confirming them. */
  seen: z.array(z.string()),
  /** The latest background runs whose end has been pushed to a chat. */
  announced: z.array(z.string()),
  chats: z.record(place, chat),
  /** The new id of each group that has become a supergroup. */
  moved: z.record(place, z.number()).optional(),
  jobs: z.array(job),
  outbox: z.array(letter),
});

/** An instruction that has been received and not finished. */
export type Job = z.infer<typeof job>;
/** A message that Telegram has not taken yet. */
export type Letter = z.infer<typeof letter>;
/** What is remembered of a chat or topic. */
export type ChatRecord = z.infer<typeof chat>;
/** All that one bot remembers. */
export type State = z.infer<typeof state>;

/** The state of a bot that has never run. */
export function emptyState(): State {
  return { format: FORMAT, version: VERSION, seen: [], announced: [], chats: {}, jobs: [], outbox: [] };
}

/** Parses the state file at `path`. Throws a SetupError if it is newer, foreign or damaged. */
export function parseState(text: string, path: string): State {
  const json = parseJson(text);
  const header = z.object({ format: z.literal(FORMAT), version: z.number().gt(VERSION) }).safeParse(json);
  if (header.success) {
    throw new SetupError(`${path} is in format ${header.data.version}, from a newer tgbot. Update this one.`);
  }
  const parsed = state.safeParse(json);
  if (parsed.success) return parsed.data;
  throw new SetupError(`${path} is damaged or not tgbot's. Move it away to start afresh; the sessions stay.`);
}

function parseJson(text: string): unknown {
  try {
    // Trimming also takes off the byte order mark that an editor may add.
    return JSON.parse(text.trim());
  } catch {
    // The caller reports it as damaged.
    return undefined;
  }
}
