import type { Entry, Saved, Sighting } from "../../log/entry.js";
import { contentKey, type Version } from "../../log/version.js";
import type { Look, Reading } from "./look.js";

// An editor reports a save a moment after it, and a look may come in between.

/** Equal for a report and the sighting of that very save. */
export function keyOfSave(path: string, content: Version, changedAt: number | undefined): string {
  return `${changedAt} ${contentKey(content)} ${path}`;
}

/** The first report of each save. */
export function indexSaves(entries: readonly Entry[]): Map<string, Entry<Saved>> {
  const reports = entries.filter((entry) => entry.type === "saved").reverse();
  return new Map(reports.map((entry) => [keyOfSave(entry.path, entry.content, entry.changedAt), entry]));
}

/** The report, if one is still to come, that a sighting shows a save of the person's. */
export function lateReportOf({ saves }: Reading, path: string, now: Sighting, look: Look): Entry<Saved>[] {
  const report =
    saves.size > 0 && now.changedAt !== undefined && saves.get(keyOfSave(path, now.disk, now.changedAt));
  if (!report || report.seq < look.seen.seq) return [];
  // An editor also saves what its own agent's file tool has written.
  const { author, steps } = look.judge(path, now.changedAt);
  const isTools =
    author.kind === "agent" &&
    !author.isPresumed &&
    steps.some(({ writes, end }) => writes === "paths" && end && end.seq < report.seq);
  return isTools ? [] : [report];
}
