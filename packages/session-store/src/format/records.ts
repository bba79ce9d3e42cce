import { JsonlLog } from "@handrail/durable-file";

/** The folder in the root that holds the session files. */
export const SESSIONS_FOLDER = "sessions";

/** The extension of a session file. */
export const EXTENSION = ".jsonl";

/** Replaces `remove` messages from index `at` with `insert`. */
export interface Splice<Message = unknown> {
  at: number;
  remove: number;
  insert: Message[];
}

/** A change to earlier messages. Its indexes refer to a history of `length` messages, and ascend. */
export interface Edit {
  length: number;
  splices: Splice[];
}

/** One line of a session file. The README describes the format. */
export interface SessionRecord {
  message?: unknown;
  edit?: Edit;
  meta?: unknown;
  /** This line repeats the current `meta`, or has none if there is none. */
  checkpoint?: true;
}

/** A session's file. `id` goes into the header of a new one. */
export function sessionLog(path: string, id?: string): JsonlLog<SessionRecord> {
  return new JsonlLog(path, { format: "handrail-session", version: 1, id });
}

/** Whether a record settles what `meta` is, so that a search from the end can stop at it. */
export function statesMeta(record: SessionRecord): boolean {
  return "meta" in record || record.checkpoint === true;
}
