import { fromJson, type Json } from "../format/json.js";
import type { SessionRecord, Splice } from "../format/records.js";

/**
 * The records that turn the `stored` messages into the `wanted`, and set `meta` if it is given. All changes to
 * earlier messages share one line with `meta`, so that a crash keeps all of them or none.
 */
export function planSave(stored: Json[], wanted: Json[], meta: Json | undefined): SessionRecord[] {
  const changes = diff(stored, wanted);
  const added = changes.at(-1)?.at === stored.length ? (changes.pop()?.insert ?? []) : [];
  const newMeta = meta === undefined ? undefined : { meta: fromJson(meta) };
  if (changes.length === 0) return [...messageRecords(added), ...(newMeta ? [newMeta] : [])];
  const splices = changes.map((change) => ({ ...change, insert: change.insert.map(fromJson) }));
  return [{ edit: { length: stored.length, splices }, ...newMeta }, ...messageRecords(added)];
}

/** The records that add messages at the end. */
export function messageRecords(messages: Json[]): SessionRecord[] {
  return messages.map((json) => ({ message: fromJson(json) }));
}

/** Takes linear time. It is always right, but not always the shortest when messages repeat or move. */
function diff(stored: Json[], wanted: Json[]): Splice<Json>[] {
  const splices: Splice<Json>[] = [];
  let at = 0;
  let to = 0;
  while (at < stored.length || to < wanted.length) {
    if (stored[at] === wanted[to]) {
      at++;
      to++;
      continue;
    }
    const [nextAt, nextTo] = nextInCommon(stored, at, wanted, to) ?? inPlaceOfRest(stored, at, wanted, to);
    splices.push({ at, remove: nextAt - at, insert: wanted.slice(to, nextTo) });
    [at, to] = [nextAt, nextTo];
  }
  return splices;
}

/** Walks both lists in step, to the first message that each has shown. */
function nextInCommon(stored: Json[], at: number, wanted: Json[], to: number): [number, number] | undefined {
  const inStored = new Map<Json | undefined, number>();
  const inWanted = new Map<Json | undefined, number>();
  for (let i = at, j = to; i < stored.length || j < wanted.length; i++, j++) {
    if (i < stored.length && !inStored.has(stored[i])) inStored.set(stored[i], i);
    if (j < wanted.length && !inWanted.has(wanted[j])) inWanted.set(wanted[j], j);
    const common = inWanted.has(stored[i]) ? stored[i] : wanted[j];
    const [nextAt, nextTo] = [inStored.get(common), inWanted.get(common)];
    if (nextAt !== undefined && nextTo !== undefined) return [nextAt, nextTo];
  }
  return undefined;
}

/** With nothing more in common, as many messages are replaced as there were, and the others count as added. */
function inPlaceOfRest(stored: Json[], at: number, wanted: Json[], to: number): [number, number] {
  const replaced = stored.length - at;
  return [stored.length, replaced > 0 ? Math.min(to + replaced, wanted.length) : wanted.length];
}
