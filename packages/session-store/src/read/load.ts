import type { JsonlLog } from "@handrail/durable-file";
import type { SessionRecord } from "../format/records.js";
import type { OnWarning, Snapshot } from "../types.js";
import { replay } from "./replay.js";

const MAX_LINES_NAMED = 10;

/** Reads a whole session, and reports what had to be left out. `null` if there is none. */
export async function loadSession(
  log: JsonlLog<SessionRecord>,
  warn: OnWarning,
): Promise<Snapshot<unknown, unknown> | null> {
  const contents = await log.read();
  if (!contents) return null;
  const { messages, meta, unusable } = replay(contents);
  const lines = contents.damaged.map(({ line }) => line);
  if (lines.length > 0) warn(`${log.path}: skipped damaged ${nameLines(lines)}. The rest was loaded.`);
  if (unusable > 0) {
    warn(`${log.path}: skipped ${unusable} record(s) that do not fit the history. The rest was loaded.`);
  }
  return { messages, meta };
}

function nameLines(lines: number[]): string {
  const more = lines.length > MAX_LINES_NAMED ? ` and ${lines.length - MAX_LINES_NAMED} more` : "";
  return `${lines.length === 1 ? "line" : "lines"} ${lines.slice(0, MAX_LINES_NAMED).join(", ")}${more}`;
}
