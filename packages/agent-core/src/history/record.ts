import { FileSnapshotStore } from "@handrail/session-store";
import { batched } from "../queue.js";
import { newSessionId, storedIn } from "./catalogue.js";
import type { Session, SessionStore } from "./session.js";

/**
 * Which commit-guard record each conversation works in. A new one takes over that of the one before it at the same
 * origin, so that the agent's earlier lines stay its own. Two that are open at once never share one.
 */
export class Records {
  readonly #store: SessionStore;
  /** Reads every session's file, and a bot may open hundreds of conversations at once. */
  readonly #list: () => Promise<Stored[]>;
  /** For each origin, the record that this process last used there. */
  readonly #latest = new Map<string | undefined, string>();

  constructor(stateDir: string, workspace: string) {
    // It gets no `onWarning`: a stray file among the sessions is no news at every start.
    this.#store = new FileSnapshotStore(stateDir);
    this.#list = batched(() => listStored(this.#store, workspace));
  }

  /** Gives a new session its record. `replaced` are the open sessions that it is about to take the place of. */
  async open(session: Session, origin: string | undefined, replaced: readonly string[]): Promise<void> {
    if (session.isNew) session.inherit(await this.#findFree(origin, replaced));
    this.#latest.set(origin, session.record);
  }

  /**
   * Looks again before a session's first turn, since another process may have its record by now. A new session then
   * takes another. One with a past gets a record of its own, which must adopt the one that this returns.
   */
  async confirm(session: Session, origin: string | undefined): Promise<string | undefined> {
    const { id, record } = session;
    if (session.isNew && record === id) return undefined;
    if (!(await this.#isAtWork(record, await this.#list(), [id]))) return undefined;
    const hasPast = !session.isNew;
    if (hasPast) await session.update({ record: record === id ? newSessionId() : id });
    await this.open(session, origin, [id]);
    return hasPast ? record : undefined;
  }

  async #findFree(origin: string | undefined, ignored: readonly string[]): Promise<string | undefined> {
    const stored = await this.#list();
    const earlier = stored.filter((each) => each.origin === origin).map(({ record }) => record);
    for (const record of new Set([this.#latest.get(origin), ...earlier]))
      if (record !== undefined && !(await this.#isAtWork(record, stored, ignored))) return record;
    return undefined;
  }

  async #isAtWork(record: string, stored: Stored[], ignored: readonly string[]): Promise<boolean> {
    const sharers = stored.filter((each) => each.record === record && !ignored.includes(each.id));
    return (await Promise.all(sharers.map(({ id }) => this.#store.isLeased(id)))).includes(true);
  }
}

interface Stored {
  id: string;
  record: string;
  origin: string | undefined;
}

async function listStored(store: SessionStore, workspace: string): Promise<Stored[]> {
  // A state directory that cannot be read holds nothing to go on from, and the first write reports it.
  const stored = await storedIn(store, workspace).catch(() => []);
  return stored.map(({ id, meta }) => ({ id, record: meta.record ?? id, origin: meta.origin }));
}
