import { matchLines } from "./match.js";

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
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head++;
  let tail = 0;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;

  const left = before.slice(head, before.length - tail);
  const right = after.slice(head, after.length - tail);
  const gaps: Gap[] = [];
  let [start, newStart] = [0, 0];
  for (const [end, newEnd] of matchLines(left, right).concat([[left.length, right.length]])) {
    if (end > start || newEnd > newStart) {
      const gap = { start, end, newStart, newEnd };
      const previous = gaps.at(-1);
      if (previous) balance(previous, gap, left, right);
      gaps.push(gap);
    }
    [start, newStart] = [end + 1, newEnd + 1];
  }
  return gaps
    .map((gap) => ({
      start: head + gap.start,
      end: head + gap.end,
      lines: right.slice(gap.newStart, gap.newEnd),
    }))
    .filter((hunk) => hunk.end > hunk.start || hunk.lines.length > 0);
}

/**
 * Among equal lines, a line replaced in place can also be read as an insertion here and a deletion further on.
 * That would blame a line that nobody touched, so slide the lines between two gaps until the two cancel out.
 */
function balance(first: Gap, second: Gap, before: string[], after: string[]): void {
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
