import { messageOf } from "@handrail/basics";
import type { SnapshotInput } from "../types.js";

/** A value as JSON text. Taken when a call is made, so that later changes to the value do not reach the file. */
export type Json = string;

/** Throws a `TypeError` that names the argument if JSON cannot hold it. */
export function toJson(name: string, value: unknown): Json {
  let json: Json | undefined;
  try {
    json = JSON.stringify(value);
  } catch (cause) {
    throw new TypeError(`${name} cannot be stored as JSON: ${messageOf(cause)}`, { cause });
  }
  if (json === undefined) throw new TypeError(`${name} must be a JSON value, not ${typeof value}.`);
  return json;
}

/** Each message as JSON text. */
export function messagesToJson(messages: readonly unknown[]): Json[] {
  if (!Array.isArray(messages)) throw new TypeError(`messages must be an array, not ${typeof messages}.`);
  return Array.from(messages, (message, index) => toJson(`messages[${index}]`, message));
}

/** A snapshot as JSON text. */
export function snapshotToJson(snapshot: SnapshotInput<unknown, unknown>): { messages: Json[]; meta?: Json } {
  const messages = messagesToJson(snapshot?.messages);
  return { messages, meta: snapshot.meta === undefined ? undefined : toJson("meta", snapshot.meta) };
}

/** The value in JSON text. */
export function fromJson(json: Json): unknown {
  return JSON.parse(json);
}
