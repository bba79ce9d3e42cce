import { chunksBackward, chunksForward, LARGE_STEP } from "./chunks.js";
import { isHeader, type LogFile } from "./header.js";
import { APPEND_MARK, type JsonObject, NEWLINE, parseLine, parseObject } from "./lines.js";

/** The records in a stretch of a log. */
export interface Records<T> {
  records: T[];
  /** The lines that could not be read, and how many records precede each. Reading began at line 1. */
  damaged: { line: number; recordsBefore: number }[];
  /** The log ends in part of a record, which may be torn or may still be being written. */
  unfinished?: true;
  /** The offset to pass as `from` to get only what is appended after this. */
  end: number;
}

/** A record, and how many bytes of the log follow its line. */
export interface Found<T> {
  record: T;
  bytesAfter: number;
}

/** Reads the records from byte `from` on. */
export async function readRecords(file: LogFile, from: number): Promise<Records<JsonObject>> {
  const result: Records<JsonObject> = { records: [], damaged: [], end: from };
  let lineNumber = 0;
  for await (const { bytes, start } of chunksForward(file.handle, from, file.size, LARGE_STEP)) {
    const settled = settledLength(bytes);
    for (let at = 0; at < settled; ) {
      const next = bytes.indexOf(NEWLINE, at) + 1 || settled;
      // Line by line, so that one non-Latin character does not make a whole chunk a slower two-byte string.
      const { records, damaged } = parseLine(bytes.toString("utf8", at, next));
      for (const record of records) if (!isHeader(record, file.expected)) result.records.push(record);
      lineNumber++;
      if (damaged) result.damaged.push({ line: lineNumber, recordsBefore: result.records.length });
      at = next;
    }
    result.end = start + settled;
    if (bytes.toString("utf8", settled).trim() !== "") result.unfinished = true;
  }
  return result;
}

/** Reads backwards until a record matches. */
export async function findLastRecord(
  file: LogFile,
  matches: (record: JsonObject) => boolean,
): Promise<Found<JsonObject> | null> {
  for await (const { bytes, start } of chunksBackward(file.handle, file.size)) {
    for (let end = bytes.length; end > 0; ) {
      const at = bytes.subarray(0, end - 1).lastIndexOf(NEWLINE) + 1;
      const { records } = parseLine(bytes.toString("utf8", at, end));
      const record = records.findLast((each) => !isHeader(each, file.expected) && matches(each));
      if (record) return { record, bytesAfter: file.size - start - end };
      end = at;
    }
  }
  return null;
}

/** Leaves out an unfinished last record, which may be torn or may still be being written. */
function settledLength(bytes: Buffer): number {
  const lineStart = bytes.lastIndexOf(NEWLINE) + 1;
  if (lineStart === bytes.length) return lineStart;
  const tailStart = Math.max(lineStart, bytes.lastIndexOf(APPEND_MARK) + 1);
  return parseObject(bytes.toString("utf8", tailStart).trim()) ? bytes.length : tailStart;
}
