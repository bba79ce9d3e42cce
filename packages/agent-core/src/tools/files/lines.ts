import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { isBinary } from "./encoding.js";
import type { Location } from "./workspace.js";

const CHUNK_BYTES = 1024 * 1024;
const LONGEST_LINE = 4 * CHUNK_BYTES;

/** Thrown for a file that holds no text. */
export class BinaryFile extends Error {
  constructor(path: string, size: number) {
    super(`${path} is a binary file of ${size} bytes.`);
  }
}

/** The size of a regular file. Anything else is an error, since opening a pipe or a device can wait for ever. */
export async function fileSize({ absolute, path }: Location): Promise<number> {
  const stats = await stat(absolute);
  if (stats.isFile()) return stats.size;
  throw new Error(
    stats.isDirectory() ? `${path || "."} is a folder, not a file.` : `${path} is not a regular file.`,
  );
}

/** Yields a text file's lines in batches, without their endings. Memory stays bounded, whatever the file's size. */
export async function* readLines(file: Location, signal: AbortSignal): AsyncGenerator<string[]> {
  const size = await fileSize(file);
  const highWaterMark = Math.min(size + 1, CHUNK_BYTES);
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let unfinished = "";
  for await (const chunk of createReadStream(file.absolute, { highWaterMark, signal })) {
    if (!decoder) {
      if (isBinary(chunk)) throw new BinaryFile(file.path, size);
      // The streaming form of `decodeText`.
      decoder = new TextDecoder(getBOMEncoding(chunk) ?? "utf-8");
    }
    const lines = (unfinished + decoder.decode(chunk, { stream: true })).split(/\r?\n/);
    unfinished = (lines.pop() ?? "").slice(0, LONGEST_LINE);
    yield lines;
  }
  unfinished += decoder?.decode() ?? "";
  if (unfinished !== "") yield [unfinished];
}
