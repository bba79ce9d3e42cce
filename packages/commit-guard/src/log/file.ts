import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { hasCode } from "@handrail/basics";
import { JsonlLog, writeFileAtomic } from "@handrail/durable-file";
import { inspect } from "../checkout/files.js";
import { CommitGuardError } from "../error.js";
import type { Entry } from "./entry.js";
import { emptyFold, type Fold, foldIn } from "./fold.js";
import { readJson, writeJson } from "./json.js";

const HEADER = { format: "commit-guard/log", version: 2 };

/** The fold is stored again when a new process would have to read this much of the log to catch up. */
const MAX_UNFOLDED_BYTES = 8 * 1024;
const MAX_REMEMBERED_LOGS = 8;

/** A fold, and the part of which log it stands for. */
export interface Folded {
  fold: Fold;
  /** From the log's header. A log that is written anew gets another. */
  id: unknown;
  end: number;
  /** How far the stored fold reaches. */
  storedEnd: number;
  /** The log's stat data when it was last read. */
  stamp?: string;
}

type StoredFold = Omit<Fold, "files" | "agents"> & Record<"files" | "agents", [string, never][]>;

const remembered = new Map<string, Folded>();

/** The log of a state folder. */
export function logIn(state: string): JsonlLog<Entry> {
  return new JsonlLog<Entry>(join(state, "log.jsonl"), HEADER);
}

/** Every entry. A damaged line costs only itself. */
export async function readEntries(state: string): Promise<Entry[]> {
  return (await read(state, 0))?.records.filter(({ seq }) => seq > 0) ?? [];
}

/** Writes the whole log, all or nothing. */
export function writeEntries(state: string, entries: Entry[]): Promise<void> {
  const lines = [{ ...HEADER, id: randomUUID() }, ...entries].map((line) => `${JSON.stringify(line)}\n`);
  return writeFileAtomic(logIn(state).path, lines.join(""), { mode: 0o600 });
}

/** The fold of the whole log, or `undefined` if there is none. Reads only what this process has not seen. Needs no lock. */
export async function readFold(state: string, known = remembered.get(state)): Promise<Folded | undefined> {
  const stats = await inspect(logIn(state).path);
  if (!stats?.size) return undefined;
  const stamp = `${stats.ino}:${stats.size}:${stats.ctimeNs}`;
  let folded = known ?? (await readStoredFold(state));
  if (folded?.stamp === stamp) return folded;
  let tail = folded && folded.end <= stats.size ? await read(state, folded.end) : null;
  if (!folded || !tail || tail.header.id !== folded.id) {
    tail = await read(state, 0);
    if (!tail) return undefined;
    folded = { fold: emptyFold(), id: tail.header.id, end: 0, storedEnd: 0 };
  }
  for (const entry of tail.records) foldIn(folded.fold, entry);
  if (tail.end >= folded.end) Object.assign(folded, { end: tail.end, stamp });
  remembered.delete(state);
  remembered.set(state, folded);
  if (remembered.size > MAX_REMEMBERED_LOGS) remembered.delete(remembered.keys().next().value ?? "");
  return folded;
}

/** Stores the fold if it has fallen behind. The caller holds the lock. */
export async function storeFold(state: string, folded: Folded): Promise<void> {
  const { fold, id, end, storedEnd } = folded;
  // With many dirty files the fold itself is long, and worth writing less often.
  if (end - storedEnd < Math.max(MAX_UNFOLDED_BYTES, fold.files.size * 300)) return;
  const stored = { ...fold, files: [...fold.files], agents: [...fold.agents] };
  await writeJson(join(state, "fold.json"), "fold", { fold: stored, id, end });
  folded.storedEnd = end;
}

async function readStoredFold(state: string): Promise<Folded | undefined> {
  const { fold, id, end } =
    (await readJson<{ fold?: StoredFold; id: unknown; end: number }>(join(state, "fold.json"), "fold")) ?? {};
  if (!fold || end === undefined) return undefined;
  return {
    fold: { ...fold, files: new Map(fold.files), agents: new Map(fold.agents) },
    id,
    end,
    storedEnd: end,
  };
}

async function read(state: string, from: number): ReturnType<JsonlLog<Entry>["read"]> {
  const log = logIn(state);
  try {
    return await log.read({ from });
  } catch (cause) {
    if (!hasCode(cause, "LOG_TOO_NEW", "LOG_FOREIGN")) throw cause;
    const message = hasCode(cause, "LOG_TOO_NEW")
      ? `${log.path} was written by a newer commit-guard. Upgrade to use it.`
      : `${log.path} is damaged. Move it away to go on without it.`;
    throw new CommitGuardError("STATE_UNREADABLE", message, { cause });
  }
}
