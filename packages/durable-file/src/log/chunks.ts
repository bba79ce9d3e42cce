import type { FileHandle } from "node:fs/promises";
import { NEWLINE } from "./lines.js";

/** How much to read at once when the answer is likely near. */
export const SMALL_STEP = 8 * 1024;

/** How much to read at once otherwise: few calls, yet parsing one chunk does not hold up the event loop. */
export const LARGE_STEP = 2 * 1024 * 1024;

/** Whole lines of a file and the offset of their first byte. Only the file's last line may lack its newline. */
interface Chunk {
  bytes: Buffer;
  start: number;
}

/** Reads from `from` to `size`, about `step` bytes at a time. Each chunk is overwritten by the next. */
export async function* chunksForward(
  file: FileHandle,
  from: number,
  size: number,
  step: number,
): AsyncGenerator<Chunk> {
  let buffer = Buffer.allocUnsafe(Math.max(0, Math.min(step, size - from)));
  for (let start = from; start < size; ) {
    const bytes = await fill(file, buffer.subarray(0, size - start), start);
    const isLast = start + buffer.length >= size || bytes.length < buffer.length;
    const whole = isLast ? bytes.length : bytes.lastIndexOf(NEWLINE) + 1;
    if (whole > 0) yield { bytes: bytes.subarray(0, whole), start };
    else buffer = Buffer.allocUnsafe(buffer.length * 2);
    if (isLast) return;
    start += whole;
  }
}

/** Reads from `size` back to the start of the file, in growing chunks. */
export async function* chunksBackward(file: FileHandle, size: number): AsyncGenerator<Chunk> {
  let end = size;
  let length = SMALL_STEP;
  while (end > 0) {
    const start = Math.max(0, end - length);
    const bytes = await readRange(file, start, end);
    // The first line may have begun before `start`, so it is left for the next chunk.
    const skip = start === 0 ? 0 : bytes.indexOf(NEWLINE) + 1 || end - start;
    const found = start + skip < end;
    if (found) yield { bytes: bytes.subarray(skip), start: start + skip };
    end = start + skip;
    length = found ? Math.min(length * 2, LARGE_STEP) : length * 2;
  }
}

/** The bytes from `start` to `end`, or fewer if the file ends first. */
export function readRange(file: FileHandle, start: number, end: number): Promise<Buffer> {
  return fill(file, Buffer.allocUnsafe(end - start), start);
}

async function fill(file: FileHandle, bytes: Buffer, start: number): Promise<Buffer> {
  let filled = 0;
  while (filled < bytes.length) {
    const { bytesRead } = await file.read(bytes, filled, bytes.length - filled, start + filled);
    if (bytesRead === 0) break;
    filled += bytesRead;
  }
  return bytes.subarray(0, filled);
}
