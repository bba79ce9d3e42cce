import { resolve } from "node:path";
import { readStdin } from "../terminal/descriptors.js";

/** A host's JSON. Hosts change monthly, so no field is trusted to exist or to have its documented type. */
export type Payload = Record<string, unknown>;

const MAX_PAYLOAD_BYTES = 64 * 1024 * 1024;

/** Reads the one JSON object on stdin. */
export async function readPayload(): Promise<Payload> {
  const bytes = await readStdin(MAX_PAYLOAD_BYTES);
  if (bytes === null) throw new Error(`The hook's input is over ${MAX_PAYLOAD_BYTES / 1024 / 1024} MiB.`);
  // The decoder drops a byte order mark. PowerShell pipes can add one, or turn the text into UTF-16.
  const json = new TextDecoder(bytes[0] === 0xff ? "utf-16le" : "utf-8").decode(bytes);
  let payload: unknown;
  try {
    payload = JSON.parse(json);
  } catch (cause) {
    throw new Error(`The hook's input is not JSON: ${(cause as Error).message}`, { cause });
  }
  if (!isObject(payload)) throw new Error("The hook's input is not a JSON object.");
  return payload;
}

function isObject(value: unknown): value is Payload {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The value, if it is a string with something in it. */
export function text(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

/** The tool's arguments. */
export function toolInput(payload: Payload): Payload {
  return isObject(payload.tool_input) ? payload.tool_input : {};
}

/** The folder that `value` names, seen from `base`; `base` itself if it names none. */
export function folder(base: string, value: unknown): string {
  return resolve(base, text(value) ?? ".");
}
