import type { FileHandle } from "node:fs/promises";
import { NEWLINE } from "./lines.js";

const FIRST_CHUNK = 16 * 1024;
const MAX_CHUNK = 4 * 1024 * 1024;

/** Whole lines of a file and the offset of their first byte. Only the file's last line may lack its newline. */
export interface Chunk {
  bytes: Buffer;
  start: number;
}

/** Reads from `from` to `size` in growing chunks, so that a caller who stops early has read little. */
export async function* chunksForward(file: FileHandle, from: number, size: number): AsyncGenerator<Chunk> {
  let start = from;
  let length = FIRST_CHUNK;
  while (start < size) {
    const bytes = await readRange(file, start, Math.min(start + length, size));
    const isLast = start + length >= size || bytes.length < length;
    const whole = isLast ? bytes.length : bytes.lastIndexOf(NEWLINE) + 1;
    if (whole > 0) yield { bytes: bytes.subarray(0, whole), start };
    if (isLast) return;
    start += whole;
    length = whole > 0 ? Math.min(length * 4, MAX_CHUNK) : length * 2;
  }
}

/** Reads from `size` back to the start of the file, in growing chunks. */
export async function* chunksBackward(file: FileHandle, size: number): AsyncGenerator<Chunk> {
  let end = size;
  let length = FIRST_CHUNK;
  while (end > 0) {
    const start = Math.max(0, end - length);
    const bytes = await readRange(file, start, end);
    const skip = start === 0 ? 0 : bytes.indexOf(NEWLINE) + 1 || end - start;
    const found = start + skip < end;
    if (found) yield { bytes: bytes.subarray(skip), start: start + skip };
    end = start + skip;
    length = found ? Math.min(length * 2, MAX_CHUNK) : length * 2;
  }
}

/** The bytes from `start` to `end`, or fewer if the file ends first. */
export async function readRange(file: FileHandle, start: number, end: number): Promise<Buffer> {
  const bytes = Buffer.allocUnsafe(end - start);
  let filled = 0;
  while (filled < bytes.length) {
    const { bytesRead } = await file.read(bytes, filled, bytes.length - filled, start + filled);
    if (bytesRead === 0) break;
    filled += bytesRead;
  }
  return bytes.subarray(0, filled);
}
