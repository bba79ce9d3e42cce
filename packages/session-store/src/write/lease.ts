import { fault } from "@handrail/basics";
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
  let last: Promise<void> = Promise.resolve();
  let closing: Promise<void> | undefined;

  function inTurn<T>(input: T, write: (input: T) => Promise<void>): Promise<void> {
    if (closing) {
      throw fault(
        "SESSION_CLOSED",
        `The lease of session ${JSON.stringify(session.id)} is closed. Open it again.`,
      );
    }
    const done = last.then(() => write(input));
    // The failure goes to this caller, and must not stop the next.
    last = done.catch(() => {});
    return done;
  }

  return {
    append: async (messages) => inTurn(messagesToJson(messages), (json) => writer.append(json)),
    save: async (snapshot) => inTurn(snapshotToJson(snapshot), (json) => writer.save(json)),
    setMeta: async (meta) => inTurn(toJson("meta", meta), (json) => writer.setMeta(json)),
    close: () => (closing ??= last.then(() => writer.close()).finally(lock.release)),
  };
}
