import type { FileHandle } from "node:fs/promises";
import { fault } from "@handrail/basics";
import { chunksForward, SMALL_STEP } from "./chunks.js";
import { APPEND_MARK, type JsonObject, parseObject } from "./lines.js";

/** A log's first line: what kind of file it is, and any fields of the caller's. */
export interface LogHeader {
  format: string;
  version: number;
  [field: string]: unknown;
}

/** An open log file, its size when it was opened, and the header that its reader or writer would give it. */
export interface LogFile {
  path: string;
  handle: FileHandle;
  size: number;
  expected: LogHeader;
}

/** Whether a line is a header. Writers that create a log at the same moment each write one; the first counts. */
export function isHeader(record: JsonObject, expected: LogHeader): record is LogHeader {
  return record.format === expected.format && Number.isInteger(record.version);
}

/** The file's header, or `null` if a crash came before it was whole. Refuses a newer or foreign file. */
export async function readHeader(file: LogFile): Promise<LogHeader | null> {
  const opening = JSON.stringify({ format: file.expected.format }).slice(0, -1);
  for await (const { bytes } of chunksForward(file.handle, 0, file.size, SMALL_STEP)) {
    for (const line of bytes.toString().split("\n")) {
      for (const piece of parseObject(line) ? [line] : line.split(APPEND_MARK)) {
        // A power cut can leave zeros where unsynced bytes were to go.
        const text = piece.replaceAll("\0", "").trim();
        const record = parseObject(text);
        if (record && isHeader(record, file.expected)) return checkVersion(file, record);
        const isTornHeader = !record && (opening.startsWith(text) || text.startsWith(opening));
        if (!isTornHeader) throw foreign(file);
      }
    }
  }
  return null;
}

function checkVersion({ path, expected }: LogFile, header: LogHeader): LogHeader {
  if (header.version <= expected.version) return header;
  throw fault(
    "LOG_TOO_NEW",
    `${path} has format version ${header.version}, and this program reads up to version ${expected.version}. It was left untouched; upgrade to open it.`,
  );
}

function foreign({ path, expected }: LogFile): Error {
  return fault(
    "LOG_FOREIGN",
    `${path} does not start with a ${expected.format} header in UTF-8. It was left untouched; repair its first line or move it away.`,
  );
}

/** The size of an open log. Refuses a folder, a pipe or a device. */
export async function sizeOf(path: string, handle: FileHandle): Promise<number> {
  const stats = await handle.stat();
  if (stats.isFile()) return stats.size;
  throw fault("LOG_FOREIGN", `${path} is not a regular file. Move it away and try again.`);
}
