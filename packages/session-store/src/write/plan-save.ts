import { fromJson, type Json } from "../format/json.js";
import type { SessionRecord } from "../format/records.js";
import { diff } from "./diff.js";

/**
 * The records that turn the `stored` messages into the `wanted`, and set `meta` if it is given. All changes to
 * earlier messages share one line with `meta`, so that a crash keeps all of them or none.
 */
export function planSave(stored: Json[], wanted: Json[], meta: Json | undefined): SessionRecord[] {
  const changes = diff(stored, wanted);
  const last = changes.at(-1);
  // Messages past the old end get a line each, as in an append.
  const added = last && last.at + last.remove === stored.length ? last.insert.splice(last.remove) : [];
  if (last?.at === stored.length) changes.pop();
  const newMeta = meta === undefined ? undefined : { meta: fromJson(meta) };
  if (changes.length === 0) return [...messageRecords(added), ...(newMeta ? [newMeta] : [])];
  const splices = changes.map((change) => ({ ...change, insert: change.insert.map(fromJson) }));
  return [{ edit: { length: stored.length, splices }, ...newMeta }, ...messageRecords(added)];
}

/** The records that add messages at the end. */
export function messageRecords(messages: Json[]): SessionRecord[] {
  return messages.map((json) => ({ message: fromJson(json) }));
}
