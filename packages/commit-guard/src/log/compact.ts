import { readTimeline } from "../attribute/timeline/timeline.js";
import type { Entry } from "./entry.js";

/**
 * The log without what happened before a time, but for the story of each file that has not been clean since, which
 * says who owns its lines. Gives the same list if there is nothing to drop.
 */
export function compact(entries: Entry[], before: number): Entry[] {
  const cut = findCut(entries, before);
  const old = entries.slice(0, cut);
  const { files } = readTimeline(old);
  /** By path: the entry from which on it has been listed. */
  const since = new Map<string, number>();
  const last = new Map<string, number>();
  for (const entry of old) {
    for (const [path, { isUnlisted }] of entry.type === "seen" ? entry.files : []) {
      last.set(path, entry.seq);
      if (isUnlisted) since.delete(path);
      else if (!since.has(path)) since.set(path, entry.seq);
    }
  }
  const counts = (path: string, seq: number): boolean =>
    since.has(path) && (files.get(path)?.isTouched ? seq >= (since.get(path) ?? 0) : seq === last.get(path));
  const lastLook = old.findLast((entry) => entry.type === "seen" && entry.head !== undefined);
  const lastStash = old.findLast((entry) => entry.type === "seen" && entry.stashes);
  const [steps, open, turns] = [new Set<string>(), new Map<string, number>(), new Set<number>()];
  let isAfterUndo = false;
  const trimmed = old.flatMap((entry): Entry[] => {
    if (entry.type === "began") open.set(entry.step, entry.turn);
    if (entry.type === "ended") open.delete(entry.step);
    if (entry.type === "saved")
      return files.get(entry.path)?.isTouched && counts(entry.path, entry.seq) ? [entry] : [];
    if (entry.type === "pruned") return [];
    if (!("files" in entry)) return [entry];
    const kept = {
      ...entry,
      files: (entry.files as [string, ...unknown[]][]).filter(([path]) => counts(path, entry.seq)),
    } as typeof entry;
    const isNeeded =
      kept.files.length > 0 ||
      entry === lastLook ||
      entry === lastStash ||
      (entry.type === "seen" && isAfterUndo);
    isAfterUndo = entry.type === "reverted" && isNeeded;
    if (!isNeeded) return [];
    for (const [step, turn] of entry.type === "seen" && kept.files.length > 0 ? open : []) {
      steps.add(step);
      turns.add(turn);
    }
    if (kept.type === "assigned" && kept.to) turns.add(kept.to.turn);
    return [kept.type === "reverted" ? { ...kept, staged: [], stashes: undefined } : kept];
  });
  for (const entry of entries.slice(cut)) if (entry.type === "began") turns.add(entry.turn);
  const agents = new Set(
    entries.flatMap((entry) =>
      entry.type === "turn" && (entry.at >= before || turns.has(entry.turn)) ? entry.agent : [],
    ),
  );
  for (const entry of entries.toReversed())
    if (entry.type === "adopted" && entry.from.some((id) => agents.has(id))) agents.add(entry.agent);
  const kept = trimmed.filter((entry) => {
    if (entry.type === "began" || entry.type === "ended") return steps.has(entry.step);
    return entry.type === "turn"
      ? turns.has(entry.turn)
      : entry.type !== "adopted" || agents.has(entry.agent);
  });
  const sizeOf = (some: Entry[]): number =>
    some.reduce((sum, entry) => sum + 1 + ("files" in entry ? entry.files.length : 0), 0);
  return sizeOf(kept) === sizeOf(old.filter(({ type }) => type !== "pruned"))
    ? entries
    : [...kept, ...entries.slice(cut)];
}

/** How many entries are old enough, up to a place at which no step and no undo is under way. */
function findCut(entries: Entry[], before: number): number {
  const open = new Set<string>();
  let cut = 0;
  for (const [index, entry] of entries.entries()) {
    if (entry.at >= before) break;
    if (entry.type === "began") open.add(entry.step);
    if (entry.type === "ended") open.delete(entry.step);
    if (open.size === 0 && entry.type !== "reverted") cut = index + 1;
  }
  return cut;
}
