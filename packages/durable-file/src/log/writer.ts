import { constants } from "node:fs";
import { type FileHandle, open } from "node:fs/promises";
import { dirname } from "node:path";
import { callQueue, fault, tolerate } from "@handrail/basics";
import { writeFault } from "../errors.js";
import { writeFileAtomic } from "../write/atomic-write.js";
import { makeFolders, syncFolder } from "../write/folders.js";
import { readRange } from "./chunks.js";
import { type LogHeader, readHeader, sizeOf } from "./header.js";
import { APPEND_MARK, NEWLINE, toLines } from "./lines.js";

/** A log held open for appending. Calls take effect in the order in which they were made. */
export interface LogWriter<T> {
  /** Resolves, with the number of bytes written, once the records are on disk. */
  append(records: readonly T[]): Promise<number>;
  /** Puts back a file that was deleted while open, or rejects with `EEXIST`. Then open a new writer to append to it. */
  restore(): Promise<void>;
  /** Waits for the appends under way, then closes the file. */
  close(): Promise<void>;
}

interface LineWriter extends Omit<LogWriter<never>, "append"> {
  appendLines(lines: string): Promise<number>;
}

// On Linux this flag makes one call do the work of write and fdatasync. On macOS it would skip the drive's cache flush.
const SYNC_FLAG = process.platform === "linux" ? constants.O_DSYNC : 0;
const FLAGS = constants.O_RDWR | constants.O_APPEND | constants.O_CREAT | SYNC_FLAG;

// Node warns or throws when it collects an open file, and a writer may be left open until the process ends.
const openHandles = new Set<FileHandle>();

/** Opens a log for appending, and creates it if need be. */
export async function openWriter(path: string, header: LogHeader): Promise<LineWriter> {
  const handle = await openOrCreate(path);
  try {
    await prepare(path, handle, header);
  } catch (error) {
    await handle.close();
    throw error;
  }
  openHandles.add(handle);
  const calls = callQueue(() => fault("LOG_CLOSED", `This writer of ${path} is closed. Open a new one.`));
  return {
    appendLines: (lines) =>
      calls.run(async () => (lines === "" ? 0 : write(path, handle, APPEND_MARK + lines))),
    restore: () => calls.run(() => restore(path, handle)),
    close: () => calls.close(() => handle.close().finally(() => openHandles.delete(handle))),
  };
}

async function openOrCreate(path: string): Promise<FileHandle> {
  const handle = await tolerate(open(path, FLAGS, 0o600), "ENOENT");
  if (handle) return handle;
  await makeFolders(dirname(path));
  return open(path, FLAGS, 0o600);
}

/** Checks the header or writes one, and ends a line that was left unfinished. */
async function prepare(path: string, handle: FileHandle, expected: LogHeader): Promise<void> {
  const size = await sizeOf(path, handle);
  const header = await readHeader({ path, handle, size, expected });
  const endsLine = size === 0 || (await readRange(handle, size - 1, size))[0] === NEWLINE;
  if (!endsLine) await write(path, handle, `${APPEND_MARK}\n`);
  if (header) return;
  // The name goes to disk first, so that whoever finds a header can rely on it.
  await syncFolder(dirname(path));
  await write(path, handle, APPEND_MARK + toLines([expected]));
}

async function restore(path: string, handle: FileHandle): Promise<void> {
  const bytes = await readRange(handle, 0, await sizeOf(path, handle));
  await writeFileAtomic(path, bytes, { mode: 0o600, overwrite: false });
}

/** One `write` call, which the system does not interleave with another process's. */
async function write(path: string, handle: FileHandle, text: string): Promise<number> {
  const bytes = Buffer.from(text);
  try {
    const { bytesWritten } = await handle.write(bytes);
    if (bytesWritten < bytes.length) {
      // A short write gives no reason. The next one does, and this byte is harmless if it fits.
      await handle.write(APPEND_MARK);
      throw fault("ENOSPC", `only ${bytesWritten} of ${bytes.length} bytes fit on the disk.`);
    }
    if (!SYNC_FLAG) await handle.datasync();
    return bytes.length;
  } catch (error) {
    throw writeFault(path, error);
  }
}
