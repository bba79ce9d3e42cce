import { resolve } from "node:path";

/** A host's JSON. Hosts change monthly, so no field is trusted to exist or to have its documented type. */
export type Payload = Record<string, unknown>;

const MAX_PAYLOAD_BYTES = 64 * 1024 * 1024;
const STDIN_TIMEOUT_MS = 20_000;

/** Reads the one JSON object on stdin. */
export async function readPayload(): Promise<Payload> {
  const bytes = await readStdin();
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

function readStdin(): Promise<Buffer> {
  const { stdin } = process;
  const giveUp = (reason: string): unknown => stdin.destroy(new Error(`The hook's input ${reason}.`));
  const deadline = setTimeout(giveUp, STDIN_TIMEOUT_MS, `did not end within ${STDIN_TIMEOUT_MS / 1000} s`);
  const chunks: Buffer[] = [];
  let size = 0;
  return new Promise<Buffer>((done, fail) => {
    stdin.on("data", (chunk: Buffer) => {
      chunks.push(chunk);
      size += chunk.length;
      if (size > MAX_PAYLOAD_BYTES) giveUp(`is over ${MAX_PAYLOAD_BYTES / 1024 / 1024} MiB`);
    });
    stdin.on("end", () => done(Buffer.concat(chunks))).on("error", fail);
  }).finally(() => clearTimeout(deadline));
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
