import type { FileLog } from "../attribute/timeline/events.js";
import { readTimeline } from "../attribute/timeline/timeline.js";
import type { Entry, Saved } from "./entry.js";
import { contentKey } from "./version.js";

/** For a dirty file: the entries that last saw it clean, and last saw it at all. */
interface Listing {
  cleanAt: number;
  last: number;
}

/**
 * The log without what happened before a time, but for the story of each file that has not been clean since, which
 * says who owns its lines. Gives the same list if there is nothing to drop.
 */
export function compact(entries: Entry[], before: number): Entry[] {
  const cut = findCut(entries, before);
  const [old, recent] = [entries.slice(0, cut), entries.slice(cut)];
  const kept = withoutUnused(trim(old), recent, before);
  const sizeOf = (some: Entry[]): number =>
    some.reduce((sum, entry) => sum + 1 + ("files" in entry ? entry.files.length : 0), 0);
  return sizeOf(kept) === sizeOf(old.filter(({ type }) => type !== "pruned"))
    ? entries
    : [...kept, ...recent];
}

/** The old entries, with only what they say of files that are still dirty. */
function trim(old: Entry[]): Entry[] {
  const { files } = readTimeline(old);
  const listings = findListings(old);
  const counts = (path: string, seq: number): boolean => {
    const listing = listings.get(path);
    return (
      listing !== undefined && (files.get(path)?.isTouched ? seq > listing.cleanAt : seq === listing.last)
    );
  };
  const lastLook = old.findLast((entry) => entry.type === "seen" && entry.head !== undefined);
  const lastStash = old.findLast((entry) => entry.type === "seen" && entry.stashes);
  let isAfterUndo = false;
  return old.flatMap((entry): Entry[] => {
    if (entry.type === "saved") return trimReport(entry, files.get(entry.path), listings.get(entry.path));
    if (!("files" in entry)) return entry.type === "pruned" ? [] : [entry];
    const listed = (entry.files as [string, ...unknown[]][]).filter(([path]) => counts(path, entry.seq));
    const isNeeded =
      listed.length > 0 ||
      entry === lastLook ||
      entry === lastStash ||
      (entry.type === "seen" && isAfterUndo);
    isAfterUndo = entry.type === "reverted" && isNeeded;
    const kept = { ...entry, files: listed } as typeof entry;
    return isNeeded ? [kept.type === "reverted" ? { ...kept, staged: [], stashes: undefined } : kept] : [];
  });
}

/** A report may come before the first sighting of its save, and is all that keeps that from a step's. */
function trimReport(report: Entry<Saved>, file: FileLog | undefined, listing: Listing | undefined): Entry[] {
  if (!file || !listing || report.seq < listing.cleanAt) return [];
  if (file.isTouched) return [report];
  return contentKey(report.content) === contentKey(file.now.disk) ? [{ ...report, former: undefined }] : [];
}

function findListings(entries: Entry[]): Map<string, Listing> {
  const [listings, cleanAt] = [new Map<string, Listing>(), new Map<string, number>()];
  for (const entry of entries) {
    for (const [path, { isUnlisted }] of entry.type === "seen" ? entry.files : []) {
      if (isUnlisted) {
        listings.delete(path);
        cleanAt.set(path, entry.seq);
      } else listings.set(path, { cleanAt: cleanAt.get(path) ?? 0, last: entry.seq });
    }
  }
  return listings;
}

/** The old entries, without the steps, turns and adoptions that nothing refers to any more. */
function withoutUnused(old: Entry[], recent: Entry[], before: number): Entry[] {
  const [open, steps, turns] = [new Map<string, number>(), new Set<string>(), new Set<number>()];
  for (const entry of old) {
    if (entry.type === "began") open.set(entry.step, entry.turn);
    if (entry.type === "ended") open.delete(entry.step);
    if (entry.type === "assigned" && entry.to) turns.add(entry.to.turn);
    for (const [step, turn] of entry.type === "seen" && entry.files.length > 0 ? open : []) {
      steps.add(step);
      turns.add(turn);
    }
  }
  for (const entry of recent) if (entry.type === "began") turns.add(entry.turn);
  const all = [...old, ...recent];
  const agents = new Set(
    all.flatMap((entry) =>
      entry.type === "turn" && (entry.at >= before || turns.has(entry.turn)) ? entry.agent : [],
    ),
  );
  for (const entry of all.toReversed())
    if (entry.type === "adopted" && entry.from.some((id) => agents.has(id))) agents.add(entry.agent);
  return old.filter((entry) => {
    if (entry.type === "began" || entry.type === "ended") return steps.has(entry.step);
    if (entry.type === "turn") return turns.has(entry.turn);
    return entry.type !== "adopted" || agents.has(entry.agent);
  });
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
