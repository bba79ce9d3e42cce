import { storedIn } from "./catalogue.js";
import type { SessionStore } from "./session.js";

interface Newcomer {
  workspace: string;
  origin: string | undefined;
  /** The record that this process last worked in at that origin. */
  latest: string | undefined;
  /** The ids of the conversations that this process has open at that origin. */
  ours: readonly string[];
}

/**
 * The commit-guard record that a new conversation takes over, so that the agent's earlier lines stay its own: that of
 * the conversation before it at the same origin. One that is at work elsewhere is another agent's, and is passed over.
 */
export async function findRecordToInherit(
  store: SessionStore,
  { workspace, origin, latest, ours }: Newcomer,
): Promise<string | undefined> {
  const stored = (await storedIn(store, workspace)).map(({ id, meta }) => ({
    id,
    record: meta.record ?? id,
    origin: meta.origin,
  }));
  const earlier = stored.filter((each) => each.origin === origin).map(({ record }) => record);
  for (const record of new Set([...(latest === undefined ? [] : [latest]), ...earlier])) {
    const sharers = stored.filter((each) => each.record === record && !ours.includes(each.id));
    if (!(await Promise.all(sharers.map(({ id }) => store.isLeased(id)))).includes(true)) return record;
  }
  return undefined;
}
