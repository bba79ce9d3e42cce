import { readdir, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { messageOf, unlessMissing } from "@handrail/basics";
import { EXTENSION, sessionLog, statesMeta } from "../format/records.js";
import { encodeSessionId } from "../format/session-id.js";
import type { OnWarning, SessionInfo } from "../types.js";

const FILES_AT_ONCE = 16;

/** Describes each session from the two ends of its file, the last changed first. */
export async function listSessions(sessionsDir: string, warn: OnWarning): Promise<SessionInfo<unknown>[]> {
  const names = (await unlessMissing(readdir(sessionsDir))) ?? [];
  // No name of ours starts with a dot; editors' and macOS's companion files do.
  const waiting = names.filter((name) => name.endsWith(EXTENSION) && !name.startsWith(".")).values();
  const sessions: SessionInfo<unknown>[] = [];
  const work = async (): Promise<void> => {
    for (const name of waiting) {
      try {
        const session = await unlessMissing(describe(join(sessionsDir, name)));
        if (session) sessions.push(session);
      } catch (error) {
        warn(`A file was left out of the list of sessions: ${messageOf(error)}`);
      }
    }
  };
  await Promise.all(Array.from({ length: FILES_AT_ONCE }, work));
  return sessions.sort((a, b) => b.updatedAt.getTime() - a.updatedAt.getTime() || (a.id < b.id ? -1 : 1));
}

async function describe(path: string): Promise<SessionInfo<unknown> | null> {
  const log = sessionLog(path);
  const header = await log.readHeader();
  if (!header) return null;
  // A file that was copied or renamed goes by its name, which is how `load` finds it.
  const name = basename(path, EXTENSION);
  const id = [header.id, name].find((id) => typeof id === "string" && id && encodeSessionId(id) === name);
  if (typeof id !== "string") {
    throw new Error(`${path} has a name that no id leads to. Rename it, using only a-z, 0-9, _ and -.`);
  }
  const [last, { mtime, size }] = await Promise.all([log.findLast(statesMeta), stat(path)]);
  return { id, meta: last?.record.meta, updatedAt: mtime, bytes: size };
}
