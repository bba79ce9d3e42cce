import type { RecordSummary, Turn } from "@handrail/commit-guard";
import type { Desk } from "./desk.js";

const SETTLED: Turn["state"][] = ["committed", "undone", "gone"];

/** The id that holds a record's lines now: a new conversation adopts those of the one before. */
export function heirOf(id: string, records: readonly RecordSummary[]): string {
  const line = new Set<string>();
  let heir: string | undefined = id;
  while (heir !== undefined && !line.has(heir)) {
    line.add(heir);
    heir = records.find((record) => record.id === heir)?.adoptedBy;
  }
  return [...line].at(-1) ?? id;
}

/** The other agents that have uncommitted work here, the latest first. Without any, there is no choice to make. */
export async function otherAgents({ guard, call }: Desk): Promise<RecordSummary[]> {
  const records = await guard.records();
  const own = heirOf(guard.id, records);
  const others = records.filter(({ id }) => heirOf(id, records) !== own);
  if (others.length === 0) return [];
  const open = (await guard.history({ ...call, all: true })).filter(({ state }) => !SETTLED.includes(state));
  const busy = new Set(open.map(({ id }) => heirOf(id, records)));
  // Deleting keeps only the latest record of each heir.
  return others.filter(({ id }) => busy.delete(heirOf(id, records)));
}
