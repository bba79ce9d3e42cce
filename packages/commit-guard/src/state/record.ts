import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { type Checkout, digest } from "../checkout/checkout.js";
import { ifPresent } from "../checkout/files.js";
import type { Version } from "../snapshot/version.js";
import { readJson, writeJson } from "./json.js";

/** A file before and after something happened to it. */
export interface Change {
  path: string;
  before: Version;
  after: Version;
}

/** A version of a file in the index or the stash, and the one that it was made from. */
export interface Parked {
  base: Version;
  version: Version;
  /** The step made the same change, and nothing tells whether it took it from here. */
  doubtful?: true;
}

/** One file's change during one step. */
export interface Edit extends Change {
  /** When it was noticed, in milliseconds since the epoch. */
  at: number;
  /** HEAD before and after. */
  heads: [string | null, string | null];
  /** It is unknown until its step has ended properly. */
  owner: "agent" | "unknown";
  /** The open steps whose proper end makes this the agent's. */
  awaits?: string[];
  /** Other agents' open steps. If one proves to have been running, this is unknown for good. */
  rivals?: string[];
  /** Its undo unit, for as long as it can be undone. */
  unit?: number;
  /** The file in HEAD before and after, where a pull, switch or reset changed it during the step. */
  headMove?: { from: Version; to: Version };
  /** What the person had in the index or the stash, which the step may have brought back. */
  parked?: Parked[];
  /** What the person had staged, and is now neither in the index nor in HEAD. */
  unstaged?: Parked;
  /** The commit of ours that took the agent's lines of this file, up to this edit. */
  committed?: string;
  /** Git ignores the file, and the step did not name it. */
  ignored?: true;
  /** Git ignored the file before the step and no longer does. */
  exposed?: true;
  /** The working file stayed as it was. */
  untouched?: true;
  /** Made by `undo`. */
  reversal?: true;
  uncertain?: true;
  /** It no longer bears on who owns which line, and is kept for `undo` alone. */
  settled?: true;
  /** The contents of the file in HEAD to which a step's `git reset` would make a settled edit count again. */
  reopenAt?: string[];
}

/** A file with the person's work that a step left alone, but could have copied. */
export interface Bystander {
  path: string;
  version: Version;
  /** The file in HEAD. */
  base: Version;
  at: number;
}

/** A mode that a step set in the index alone. Without one, the step removed the file from the index. */
export interface IndexChange {
  path: string;
  mode: string | undefined;
}

/** All that is known of one agent's work in one checkout. */
export interface AgentRecord {
  id: string;
  prefix: string;
  lastActivity: number;
  /** The undo unit that new edits join. */
  unit: number;
  edits: Edit[];
  /** What each undo changed, the latest last. */
  undone: Change[][];
  /** The files that an unfinished undo set out to write. */
  undoing?: string[];
  bystanders: Bystander[];
  /** The bystanders of settled edits that may count again. */
  shelved?: Bystander[];
  /** The stashes and staged blobs that the agent's own steps made. */
  ownObjects: string[];
  indexOnly?: IndexChange[];
}

const MAX_UNITS = 50;
const MAX_BYSTANDERS = 1000;
const MAX_OWN_OBJECTS = 200;

/** Where a record is stored. */
export function recordFile({ state }: Checkout, id: string): string {
  // Most ids are safe in a name as they are, which spares a hook call the loading of node:crypto.
  return join(state, "records", `${/^[a-z0-9-]{1,64}$/.test(id) ? `id-${id}` : digest(id)}.json`);
}

/** The record with this id, or a blank one. */
export async function readRecord(checkout: Checkout, id: string): Promise<AgentRecord> {
  const blank = { unit: 0, lastActivity: 0, edits: [], undone: [], bystanders: [], ownObjects: [] };
  return (
    (await readJson<AgentRecord>(recordFile(checkout, id), "record")) ?? {
      id,
      prefix: checkout.prefix,
      ...blank,
    }
  );
}

/** Every record of the checkout. */
export async function readRecords({ state }: Checkout): Promise<AgentRecord[]> {
  const records: AgentRecord[] = [];
  for (const name of (await ifPresent(readdir(join(state, "records")))) ?? []) {
    const record =
      /^[\w-]+\.json$/.test(name) && (await readJson<AgentRecord>(join(state, "records", name), "record"));
    if (record) records.push(record);
  }
  return records;
}

/** Stores a record, without what has no more use. */
export function writeRecord(checkout: Checkout, record: AgentRecord): Promise<void> {
  const units = new Set(record.edits.flatMap(({ unit }) => unit ?? []));
  const kept = new Set([...units].sort((a, b) => a - b).slice(-MAX_UNITS));
  for (const edit of record.edits) if (edit.unit !== undefined && !kept.has(edit.unit)) edit.unit = undefined;
  const isSpent = ({ settled, unit }: Edit): boolean => settled === true && unit === undefined;
  const edits = record.edits.filter((edit) => !isSpent(edit));
  // A part of a file's edits could tell another story than all of them: a pop without its stash.
  const cut = new Set(record.edits.filter(isSpent).map(({ path }) => path));
  for (const edit of edits) if (cut.has(edit.path)) edit.reopenAt = undefined;
  const isAtRest = edits.every(({ settled }) => settled);
  const since = edits.some(({ reopenAt }) => reopenAt) ? (edits[0]?.at ?? 0) : Number.POSITIVE_INFINITY;
  const shelved = [...(record.shelved ?? []), ...(isAtRest ? record.bystanders : [])].filter(
    ({ at }) => at >= since,
  );
  return writeJson(recordFile(checkout, record.id), "record", {
    ...record,
    edits,
    undone: record.undone.slice(-MAX_UNITS),
    bystanders: isAtRest ? [] : record.bystanders.slice(-MAX_BYSTANDERS),
    shelved: shelved.length > 0 ? shelved.slice(-MAX_BYSTANDERS) : undefined,
    ownObjects: record.ownObjects.slice(-MAX_OWN_OBJECTS),
  });
}
