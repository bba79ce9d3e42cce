import type { LogContents } from "@handrail/durable-file";
import { type Edit, type SessionRecord, type Splice, statesMeta } from "../format/records.js";
import type { Snapshot } from "../types.js";

/** Stands where a damaged line was. If it held a message, the indexes of later edits count it. */
const GAP = Symbol("gap");

/** The session that a file's records describe, and how many of them could not be used. */
export function replay({
  records,
  damaged,
}: LogContents<SessionRecord>): Snapshot<unknown, unknown> & { unusable: number } {
  let slots: unknown[] = [];
  let meta: unknown;
  let unusable = 0;
  let gaps = 0;
  for (const [index, record] of records.entries()) {
    for (; damaged[gaps]?.recordsBefore === index; gaps++) slots.push(GAP);
    if ("meta" in record) meta = record.meta;
    if ("message" in record) slots.push(record.message);
    else if ("edit" in record) {
      const edited = isEdit(record.edit) ? applyEdit(slots, record.edit) : undefined;
      if (edited) slots = edited;
      else unusable++;
    } else if (!statesMeta(record)) {
      slots.push(GAP);
      unusable++;
    }
  }
  return { messages: slots.filter((slot) => slot !== GAP), meta, unusable };
}

/** `undefined` when the history is not the one that the edit was made for, where it would hit other messages. */
function applyEdit(slots: unknown[], { length, splices }: Edit): unknown[] | undefined {
  // Gaps beyond the edit's length held no message, or were gaps already when it was made.
  let surplus = slots.length - length;
  const history = surplus > 0 ? slots.filter((slot) => slot !== GAP || surplus-- <= 0) : slots;
  const inOrder = splices.every(({ at, remove }, index) => at + remove <= (splices[index + 1]?.at ?? length));
  if (history.length !== length || !inOrder) return undefined;
  // In place, so that a change near the end of a long history costs little.
  const start = splices[0]?.at ?? length;
  const tail = history.splice(start);
  for (const [index, { at, remove, insert }] of splices.entries()) {
    const kept = tail.slice(at + remove - start, (splices[index + 1]?.at ?? length) - start);
    for (const slot of insert.concat(kept)) history.push(slot);
  }
  return history;
}

function isEdit(edit: Edit | undefined): edit is Edit {
  return Array.isArray(edit?.splices) && edit.splices.every(isSplice);
}

function isSplice(splice: Splice | undefined): boolean {
  return (
    Array.isArray(splice?.insert) && [splice.at, splice.remove].every((n) => Number.isInteger(n) && n >= 0)
  );
}
