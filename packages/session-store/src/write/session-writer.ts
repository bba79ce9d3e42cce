import { stat, truncate } from "node:fs/promises";
import { unlessMissing } from "@handrail/basics";
import type { JsonlLog } from "@handrail/durable-file";
import { fromJson, type Json, messagesToJson } from "../format/json.js";
import { type SessionRecord, statesMeta } from "../format/records.js";
import { loadSession } from "../read/load.js";
import type { OnWarning } from "../types.js";
import { isAsLeft, type OpenFile, openFile } from "./open-file.js";
import { messageRecords, planSave } from "./plan-save.js";

/** One session of a store. */
export interface Session {
  id: string;
  log: JsonlLog<SessionRecord>;
  warn: OnWarning;
  /** Runs before the file is opened for writing. */
  prepare(): Promise<void>;
}

// `meta` is repeated this often, so that it is always near the end and adds at most a twentieth to the file.
const CHECKPOINT_BYTES = 32 * 1024;
const CHECKPOINT_RATIO = 20;

/** Writes one session. The caller holds its lock or lease, and makes one call at a time. */
export class SessionWriter {
  readonly #session: Session;
  readonly #confirmAccess: () => Promise<void>;
  #file: OpenFile | undefined;

  /** `confirmAccess` runs whenever the file is opened, and throws if the right to write it has been lost. */
  constructor(session: Session, confirmAccess: () => Promise<void> = async () => {}) {
    this.#session = session;
    this.#confirmAccess = confirmAccess;
  }

  /** Opens the file now, which the first write would do otherwise. */
  async open(): Promise<void> {
    await this.#open();
  }

  async append(messages: Json[]): Promise<void> {
    const file = await this.#open();
    await this.#write(file, messageRecords(messages));
    for (const message of messages) file.messages?.push(message);
  }

  async save({ messages, meta }: { messages: Json[]; meta?: Json }): Promise<void> {
    const file = await this.#open();
    file.messages ??= messagesToJson((await loadSession(this.#session))?.messages ?? []);
    await this.#write(file, planSave(file.messages, messages, meta === file.meta ? undefined : meta));
    file.messages = messages;
  }

  async setMeta(meta: Json): Promise<void> {
    const file = await this.#open();
    if (meta !== file.meta) await this.#write(file, [{ meta: fromJson(meta) }]);
  }

  async close(): Promise<void> {
    const file = this.#file;
    this.#file = undefined;
    await file?.writer.close();
  }

  /** Opens the file anew if it was edited, replaced or deleted: writes to the old one would be lost. */
  async #open(): Promise<OpenFile> {
    const { log, prepare, warn } = this.#session;
    const known = this.#file;
    const found = known && (await unlessMissing(stat(log.path)));
    if (known && found && isAsLeft(known, found)) return known;
    await this.#confirmAccess();
    await prepare();
    if (known && !found) {
      await known.writer.restore();
      warn(`${log.path} was deleted while in use, and has been put back.`);
    }
    await this.close();
    this.#file = await openFile(log, warn);
    return this.#file;
  }

  async #write(file: OpenFile, records: SessionRecord[]): Promise<void> {
    const stated = records.findLast(statesMeta);
    const bytes = await this.#appendWhole(file, records);
    if (stated) file.meta = JSON.stringify(stated.meta);
    file.bytesSinceMeta = stated && stated === records.at(-1) ? 0 : file.bytesSinceMeta + bytes;
    if (file.bytesSinceMeta < Math.max(CHECKPOINT_BYTES, CHECKPOINT_RATIO * (file.meta?.length ?? 0))) return;
    try {
      await this.#appendWhole(file, [{ checkpoint: true, meta: file.meta && fromJson(file.meta) }]);
      file.bytesSinceMeta = 0;
    } catch {
      // The caller's records are on disk, so the call has succeeded. The next write tries the checkpoint again.
    }
  }

  /** Takes back what a failed write left, so that the caller can try again without storing a message twice. */
  async #appendWhole(file: OpenFile, records: SessionRecord[]): Promise<number> {
    try {
      const bytes = await file.writer.append(records);
      file.size += bytes;
      // The records are on disk, so a failure to look only means that the next write opens the file anew.
      if (file.messages)
        file.mtimeMs = (await stat(this.#session.log.path).catch(() => undefined))?.mtimeMs ?? 0;
      return bytes;
    } catch (error) {
      // The write's own error is the one to report. If bytes remain, the size no longer fits and the file is read again.
      await this.#cutBack(file).catch(() => {});
      throw error;
    }
  }

  async #cutBack(file: OpenFile): Promise<void> {
    const { path } = this.#session.log;
    const { ino, size } = await stat(path);
    if (ino === file.inode && size > file.size) await truncate(path, file.size);
  }
}
