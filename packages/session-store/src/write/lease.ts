import { callQueue, fault } from "@handrail/basics";
import { messagesToJson, snapshotToJson, toJson } from "../format/json.js";
import type { SessionLease } from "../types.js";
import { takeLease } from "./access.js";
import { type Session, SessionWriter } from "./session-writer.js";

/** Takes a session's lease. Its file is created by the first write, so an unused session leaves nothing. */
export async function openLease(session: Session): Promise<SessionLease<unknown, unknown>> {
  // Refuses a newer or foreign file now, not at the first write.
  const header = await session.log.readHeader();
  await session.prepare();
  const lock = await takeLease(session);
  const writer = new SessionWriter(session, lock.confirm);
  try {
    // Only a file that is open can be put back if it is deleted.
    if (header) await writer.open();
  } catch (error) {
    await lock.release();
    throw error;
  }
  const calls = callQueue(() =>
    fault("SESSION_CLOSED", `The lease of session ${JSON.stringify(session.id)} is closed. Open it again.`),
  );
  // Each value becomes JSON before it waits, so that the caller may go on changing it.
  const enqueue = <T>(json: T, write: (json: T) => Promise<void>): Promise<void> =>
    calls.run(() => write(json));
  return {
    append: async (messages) => enqueue(messagesToJson(messages), (json) => writer.append(json)),
    save: async (snapshot) => enqueue(snapshotToJson(snapshot), (json) => writer.save(json)),
    setMeta: async (meta) => enqueue(toJson("meta", meta), (json) => writer.setMeta(json)),
    close: () => calls.close(() => writer.close().finally(lock.release)),
  };
}
