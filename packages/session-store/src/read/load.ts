import type { Snapshot } from "../types.js";
import { mayBeWriting } from "../write/access.js";
import type { Session } from "../write/session-writer.js";
import { replay } from "./replay.js";

const MAX_LINES_NAMED = 10;

/** Reads a whole session, and reports what had to be left out. `null` if there is none. */
export async function loadSession(session: Session): Promise<Snapshot<unknown, unknown> | null> {
  const { log, warn } = session;
  const contents = await log.read();
  if (!contents) return null;
  const { messages, meta, unusable } = replay(contents);
  const lines = contents.damaged.map(({ line }) => line);
  if (lines.length > 0) warn(`${log.path}: skipped damaged ${nameLines(lines)}. The rest was loaded.`);
  if (contents.unfinished && (await isAbandoned(session, contents.end))) warn(droppedTornRecord(log.path));
  if (unusable > 0) {
    warn(`${log.path}: skipped ${unusable} record(s) that do not fit the history. The rest was loaded.`);
  }
  return { messages, meta };
}

/** The warning for a file that ends in a torn record. Each reader gives it, and the next writer for the last time. */
export function droppedTornRecord(path: string): string {
  return `${path}: dropped its last record, which a crash tore. The rest is whole.`;
}

/** An unfinished record at `offset` is torn only if nobody is writing it, or has finished it since. */
async function isAbandoned(session: Session, offset: number): Promise<boolean> {
  return !(await mayBeWriting(session)) && (await session.log.read({ from: offset }))?.records.length === 0;
}

function nameLines(lines: number[]): string {
  const more = lines.length > MAX_LINES_NAMED ? ` and ${lines.length - MAX_LINES_NAMED} more` : "";
  return `${lines.length === 1 ? "line" : "lines"} ${lines.slice(0, MAX_LINES_NAMED).join(", ")}${more}`;
}
