import { resolve } from "node:path";

/** A host's JSON. Hosts change monthly, so no field is trusted to exist or to have its documented type. */
export type Payload = Record<string, unknown>;

/** Whether a value is a JSON object. */
export function isObject(value: unknown): value is Payload {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The value if it is an object, or else an empty one. */
export function object(value: unknown): Payload {
  return isObject(value) ? value : {};
}

/** The value if it is a list, or else an empty one. */
export function list(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

/** The value, if it is a string with something in it. */
export function text(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

/** The absolute path that `value` names, seen from `base`; `base` itself if it names none. */
export function pathFrom(base: string, value: unknown): string {
  const path = text(value) ?? ".";
  // Cursor on Windows sends the path of a file URL, such as /c:/Users.
  return resolve(base, process.platform === "win32" ? path.replace(/^\/(?=[a-z]:)/i, "") : path);
}

/** The entry of a table under a name from outside, which may be "constructor". */
export function lookUp<T>(table: Record<string, T>, name: unknown): T | undefined {
  return typeof name === "string" && Object.hasOwn(table, name) ? table[name] : undefined;
}
