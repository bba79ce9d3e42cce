import { matchLines } from "./match.js";
import { slideBlocks, splitBlocks } from "./slide.js";

/** The old lines from `start` up to, but without, `end` become `lines`. Lines count from 0. */
export interface Hunk {
  start: number;
  end: number;
  lines: string[];
}

/** A hunk whose new lines are still a range of the new text. */
interface Gap {
  start: number;
  end: number;
  newStart: number;
  newEnd: number;
}

/** The hunks that turn `before` into `after`, in order, with at least one unchanged line between two. */
export function diffLines(before: readonly string[], after: readonly string[]): Hunk[] {
  const [removed, added] = markChanged(before, after);
  slideBlocks(before, removed);
  slideBlocks(after, added);
  splitBlocks(before, removed);
  splitBlocks(after, added);
  const gaps: Gap[] = [];
  for (let end = 0, newEnd = 0; end < before.length || newEnd < after.length; end++, newEnd++) {
    if (!removed[end] && !added[newEnd]) continue;
    const [start, newStart] = [end, newEnd];
    while (removed[end]) end++;
    while (added[newEnd]) newEnd++;
    const gap = { start, end, newStart, newEnd };
    const previous = gaps.at(-1);
    if (previous) balance(previous, gap, before, after);
    gaps.push(gap);
  }
  return gaps
    .map(({ start, end, newStart, newEnd }) => ({ start, end, lines: after.slice(newStart, newEnd) }))
    .filter((hunk) => hunk.end > hunk.start || hunk.lines.length > 0);
}

/** For each line of each text, whether the other text lacks it. */
function markChanged(before: readonly string[], after: readonly string[]): [boolean[], boolean[]] {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head++;
  let tail = 0;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;

  const middle = ({ length }: readonly string[]): boolean[] =>
    new Array<boolean>(length).fill(false).fill(true, head, length - tail);
  const [removed, added] = [middle(before), middle(after)];
  const matches = matchLines(
    before.slice(head, before.length - tail),
    after.slice(head, after.length - tail),
  );
  for (const [left, right] of matches) removed[head + left] = added[head + right] = false;
  return [removed, added];
}

/**
 * Among equal lines, a line replaced in place can also be read as an insertion here and a deletion further on.
 * That would blame a line that nobody touched, so slide the lines between two gaps until the two cancel out.
 */
function balance(first: Gap, second: Gap, before: readonly string[], after: readonly string[]): void {
  const [grown, next] = [growth(first), growth(second)];
  if (grown * next >= 0) return;
  const shift = Math.min(Math.abs(grown), Math.abs(next));
  const [text, from, to] =
    grown > 0 ? [before, first.end, second.start] : [after, first.newEnd, second.newStart];
  for (let index = from; index < to; index++) if (text[index] !== text[index + shift]) return;
  if (grown > 0) {
    first.end += shift;
    second.start += shift;
  } else {
    first.newEnd += shift;
    second.newStart += shift;
  }
}

function growth(gap: Gap): number {
  return gap.newEnd - gap.newStart - (gap.end - gap.start);
}
