import { open, readFile } from "node:fs/promises";
import { type JsonlLog, writeFileAtomic } from "@handrail/durable-file";
import { type Compacted, compact, expand } from "./compact.js";
import type { StoredEvent } from "./events.js";
import type { JournalState } from "./state.js";

/** The journal up to byte `end`, compacted. `ending` is the bytes before `end`, which tie it to that very file. */
interface Checkpoint extends Compacted {
  version: number;
  end: number;
  ending: string;
}

const VERSION = 1;
const ENDING_BYTES = 200;
/** Folding this many takes a few milliseconds. */
const MAX_LOOSE_EVENTS = 2000;

/**
 * Folds the whole journal into an empty state, from its checkpoint on, and compacts it anew if much has come since.
 * The journal itself is never rewritten: other processes append to it without a lock.
 */
export async function loadJournal(
  log: JsonlLog<StoredEvent>,
  state: JournalState,
): Promise<{ end: number; damaged: number } | undefined> {
  const path = log.path.replace(/\.jsonl$/, ".compact.json");
  // Without a checkpoint, the same answer only takes longer.
  const checkpoint = await readCheckpoint(path, log.path).catch(() => undefined);
  const contents = await log.read({ from: checkpoint?.end });
  if (!contents) return undefined;
  const { records, end, damaged } = contents;
  if (checkpoint) expand(checkpoint, state);
  for (const event of records) state.fold(event);
  if (records.length > MAX_LOOSE_EVENTS) {
    await writeCheckpoint(path, log.path, end, compact(state)).catch(() => {});
  }
  return { end, damaged: damaged.length };
}

async function readCheckpoint(path: string, journal: string): Promise<Checkpoint | undefined> {
  const checkpoint = JSON.parse((await readFile(path)).toString()) as Checkpoint;
  const { version, end, ending } = checkpoint;
  return version === VERSION && ending === (await readEnding(journal, end)) ? checkpoint : undefined;
}

async function writeCheckpoint(path: string, journal: string, end: number, state: Compacted): Promise<void> {
  const checkpoint: Checkpoint = { version: VERSION, end, ending: await readEnding(journal, end), ...state };
  await writeFileAtomic(path, JSON.stringify(checkpoint), { mode: 0o600 });
}

async function readEnding(journal: string, end: number): Promise<string> {
  const file = await open(journal);
  try {
    const { buffer } = await file.read(Buffer.alloc(ENDING_BYTES), 0, ENDING_BYTES, end - ENDING_BYTES);
    return buffer.toString("base64");
  } finally {
    await file.close();
  }
}
