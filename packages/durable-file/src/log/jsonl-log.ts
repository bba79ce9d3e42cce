import { constants } from "node:fs";
import { open } from "node:fs/promises";
import { resolve } from "node:path";
import { checkPath, demand, demandRange, tolerate } from "@handrail/basics";
import { writeFileAtomic } from "../write/atomic-write.js";
import { isHeader, type LogFile, type LogHeader, readHeader, sizeOf } from "./header.js";
import { type JsonObject, toLines } from "./lines.js";
import { type Found, findLastRecord, type Records, readRecords } from "./read.js";
import { type LogWriter, openWriter } from "./writer.js";

/** What {@link JsonlLog.read} found. */
export interface LogContents<T> extends Records<T> {
  header: LogHeader;
}

/**
 * An append-only file of JSON objects, one a line, after a versioned header. Any number of processes may
 * append and read at once. Records are not checked against `T`.
 */
export class JsonlLog<T extends object = Record<string, unknown>> {
  /** The file's absolute path. */
  readonly path: string;
  readonly #header: LogHeader;

  /** `header` is written to a new file. A file of another `format` or a higher `version` is refused. */
  constructor(path: string, header: LogHeader) {
    checkPath("path", path);
    const { format, version, ...fields } = header;
    demand(typeof format === "string" && format !== "", "header.format", "a non-empty string", format);
    demandRange(
      Number.isInteger(version) && version >= 1,
      "header.version",
      "a whole number of at least 1",
      version,
    );
    this.path = resolve(path);
    this.#header = { format, version, ...fields };
  }

  /** Resolves once the records are on disk. Creates the file (0600) and its folders (0700) if need be. */
  async append(records: readonly T[]): Promise<void> {
    // Taken now: a bad record must create no file, and the caller may change a good one while the file opens.
    const lines = this.#toLines(records);
    const writer = await openWriter(this.path, this.#header);
    try {
      await writer.appendLines(lines);
    } finally {
      await writer.close();
    }
  }

  /** Keeps the file open, for many appends in a known order. */
  async openWriter(): Promise<LogWriter<T>> {
    const { appendLines, ...rest } = await openWriter(this.path, this.#header);
    return { append: async (records) => appendLines(this.#toLines(records)), ...rest };
  }

  /** Creates the log with these records, all or nothing. Rejects with `EEXIST` if there is a file already. */
  async create(records: readonly T[]): Promise<void> {
    const text = toLines([this.#header]) + this.#toLines(records);
    await writeFileAtomic(this.path, text, { mode: 0o600, overwrite: false });
  }

  /** All records, or those after `from`, the `end` of an earlier read. `null` if there is no log yet. */
  async read({ from = 0 }: { from?: number } = {}): Promise<LogContents<T> | null> {
    demandRange(Number.isSafeInteger(from) && from >= 0, "from", "a whole number of at least 0", from);
    return this.#reading(async (file, header) => ({
      header,
      ...((await readRecords(file, from)) as Records<T>),
    }));
  }

  /** The header alone, or `null` if there is no log yet. */
  readHeader(): Promise<LogHeader | null> {
    return this.#reading(async (_file, header) => header);
  }

  /** The last record that matches, or `null`. Reads from the end, and little further back than that record. */
  findLast(matches: (record: T) => boolean): Promise<Found<T> | null> {
    return this.#reading(
      async (file) => (await findLastRecord(file, (record) => matches(record as T))) as Found<T> | null,
    );
  }

  #toLines(records: readonly T[]): string {
    const lines = toLines(records);
    const index = records.findIndex((record) => isHeader(record as JsonObject, this.#header));
    if (index >= 0)
      throw new TypeError(`records[${index}] has the log's format and a version, like its header.`);
    return lines;
  }

  async #reading<R>(read: (file: LogFile, header: LogHeader) => Promise<R>): Promise<R | null> {
    const { path } = this;
    // Without O_NONBLOCK, opening a named pipe would wait for ever.
    const handle = await tolerate(open(path, constants.O_RDONLY | constants.O_NONBLOCK), "ENOENT");
    if (!handle) return null;
    try {
      const file: LogFile = { path, handle, size: await sizeOf(path, handle), expected: this.#header };
      const header = await readHeader(file);
      return header && (await read(file, header));
    } finally {
      await handle.close();
    }
  }
}
