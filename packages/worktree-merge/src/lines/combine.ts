import type { Hunk } from "./diff.js";
import { hasText } from "./text.js";

/** How ready a merge is to guess. */
export interface MergeOptions {
  /** Makes a conflict of an insertion at the other side's insertion, or inside a block that it changed or deleted. */
  strict?: boolean;
}

/** Both sides' hunks as one ordered list, or `null` if they change a line in different ways. */
export function combineHunks(ours: Hunk[], theirs: Hunk[], { strict }: MergeOptions): Hunk[] | null {
  const theirsAlone = notMadeBy(ours, theirs);
  const oursAlone = notMadeBy(theirsAlone, ours);
  const hunks = [...oursAlone, ...theirsAlone];
  if (strict && hasContestedInsertion(hunks)) return null;
  // The sort is stable, so of two insertions at one place ours stays first.
  const edits = hunks.flatMap(lineByLine).sort(byPlace);
  const combined: Hunk[] = [];
  for (const edit of edits) {
    const last = combined.at(-1);
    if (last?.start === edit.start && last.end === edit.end) {
      if (joined(last.lines) === joined(edit.lines)) continue;
      // Insertions with words in common are two versions of one text, and keeping both would repeat it.
      if (shareText(last.lines, edit.lines)) return null;
    }
    if (last && edit.start < last.end) return null;
    combined.push(edit);
  }
  return combined;
}

function byPlace(a: Hunk, b: Hunk): number {
  return a.start - b.start || a.end - b.end;
}

function hasContestedInsertion(hunks: Hunk[]): boolean {
  let [lastStart, reach] = [-1, 0];
  for (const { start, end } of hunks.toSorted(byPlace)) {
    if (start === end && (start === lastStart || start < reach)) return true;
    [lastStart, reach] = [start, Math.max(reach, end)];
  }
  return false;
}

/** Drops each of `hunks` that `other` also made, alone or as part of a larger hunk. */
function notMadeBy(other: Hunk[], hunks: Hunk[]): Hunk[] {
  let next = 0;
  return hunks.filter((hunk) => {
    while ((other[next]?.end ?? Number.POSITIVE_INFINITY) < hunk.end) next++;
    const candidate = other[next];
    return !(candidate && includes(candidate, hunk));
  });
}

function includes(large: Hunk, small: Hunk): boolean {
  if (large.start > small.start || small.lines.length === 0) return false;
  const spare = large.lines.length - small.lines.length;
  // An insertion beside a replaced line is an edit of its own, even if the two read the same.
  if (spare < (small.start === small.end && large.start < large.end ? 1 : 0)) return false;
  // If `small` shortens the very block that `large` rewrites, the spare lines may be ones that it deleted.
  const isSameBlock = large.start === small.start && large.end === small.end;
  if (isSameBlock && spare > 0 && small.lines.length < small.end - small.start) return false;
  const isAt = (offset: number): boolean =>
    small.lines.every((line, index) => line === large.lines[offset + index]);
  if (large.start === small.start && isAt(0)) return true;
  if (large.end === small.end && isAt(spare)) return true;
  if (large.lines.length === large.end - large.start || !small.lines.some(hasText)) return false;
  return isAt(large.lines.indexOf(small.lines[0] as string));
}

/** A deletion, or a replacement by as many lines, is an edit of each line, between which the other side may insert. */
function lineByLine(hunk: Hunk): Hunk[] {
  const length = hunk.end - hunk.start;
  if (hunk.lines.length !== 0 && hunk.lines.length !== length) return [hunk];
  return Array.from({ length }, (_, offset) => ({
    start: hunk.start + offset,
    end: hunk.start + offset + 1,
    lines: hunk.lines.slice(offset, offset + 1),
  }));
}

function shareText(a: string[], b: string[]): boolean {
  const known = new Set(a);
  return b.some((line) => known.has(line) && hasText(line));
}

function joined(lines: string[]): string {
  return lines.join("");
}
