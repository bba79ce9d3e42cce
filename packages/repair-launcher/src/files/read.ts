import { createHash } from "node:crypto";
import { createReadStream, readFile as readFileCallback, type Stats } from "node:fs";
import { promisify } from "node:util";
import { hasCode } from "@handrail/basics";
import { decodeText } from "@handrail/basics/text";

const SMALL_BYTES = 2 ** 20;

// With thousands of small files, the file handles of node:fs/promises cost more than the reading.
const readFile = promisify(readFileCallback);

/** For `catch`: what is out of reach counts as absent, so putting a file out of reach shows as a change. */
export function ifOutOfReach(error: unknown): undefined {
  if (!hasCode(error, "ENOENT", "ENOTDIR", "ELOOP", "EACCES", "EPERM")) throw error;
  return undefined;
}

/** A file's text, of any length. */
export async function readText(file: string | Buffer): Promise<string> {
  return decodeText(await readFile(file));
}

/** The text of a script or source file. Empty for what is too large to be one, or is no regular file. */
export async function readSource(file: string | Buffer, stats: Stats): Promise<string> {
  return stats.isFile() && stats.size <= SMALL_BYTES ? readText(file) : "";
}

/** A file's SHA-256. A large file is streamed. */
export async function hashFile(file: Buffer, { size }: Stats, signal: AbortSignal): Promise<string> {
  const digest = createHash("sha256");
  if (size <= SMALL_BYTES) digest.update(await readFile(file));
  else
    for await (const chunk of createReadStream(file)) {
      signal.throwIfAborted();
      digest.update(chunk);
    }
  return digest.digest("hex");
}
