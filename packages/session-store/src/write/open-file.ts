import type { Stats } from "node:fs";
import { stat } from "node:fs/promises";
import { unlessMissing } from "@handrail/basics";
import type { JsonlLog, LogWriter } from "@handrail/durable-file";
import type { Json } from "../format/json.js";
import { type SessionRecord, statesMeta } from "../format/records.js";
import { droppedTornRecord } from "../read/load.js";
import type { OnWarning } from "../types.js";

/** An open session file, and what we know of it for as long as nobody else changes it. */
export interface OpenFile {
  writer: LogWriter<SessionRecord>;
  inode: number;
  size: number;
  meta: Json | undefined;
  bytesSinceMeta: number;
  /** Read by the first `save`, since `append` has no use for it. */
  messages?: Json[];
  /** The file's time after our last write. Kept only along with `messages`, since it costs a call. */
  mtimeMs?: number;
}

/** Opens a session file for writing, and creates it if need be. Reads only its two ends. */
export async function openFile(log: JsonlLog<SessionRecord>, warn: OnWarning): Promise<OpenFile> {
  const [last, before] = await Promise.all([log.findLast(statesMeta), unlessMissing(stat(log.path))]);
  const writer = await log.openWriter();
  try {
    const { ino, size } = await stat(log.path);
    // Opening ends an unfinished line, and that line either held a whole record or was torn.
    if (before?.size && size > before.size && (await log.findLast(() => true))?.bytesAfter !== 0)
      warn(droppedTornRecord(log.path));
    const meta = JSON.stringify(last?.record.meta);
    return { writer, inode: ino, size, meta, bytesSinceMeta: last?.bytesAfter ?? size };
  } catch (error) {
    await writer.close();
    throw error;
  }
}

/** Whether what is now at the file's path shows no change but ours. */
export function isAsLeft(file: OpenFile, { ino, size, mtimeMs }: Stats): boolean {
  return ino === file.inode && size === file.size && mtimeMs === (file.mtimeMs ?? mtimeMs);
}
