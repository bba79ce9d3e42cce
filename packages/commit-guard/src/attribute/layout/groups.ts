import { saySame } from "./gist.js";

// A group is some old lines and some new ones that say the same, and cannot be cut into smaller groups.

/** How far ahead to look for where a reformatted line went. */
export const REACH = 60;

/** Both versions, as the gist of each line. */
export interface Gists {
  old: string[];
  fresh: string[];
}

/** A place in the old lines, and one in the new. */
type Point = [old: number, fresh: number];

/** Some old lines, and the new ones in their place. With `isLayout`, they are a group. */
export interface Span {
  from: Point;
  to: Point;
  isLayout?: boolean;
}

/** The groups of a diff's hunks, and what lies around them. */
export function cutHunks(gists: Gists, hunks: Span[]): Span[] {
  const spans: Span[][] = [];
  for (let index = 0; index < hunks.length; index++) {
    const hunk = hunks[index] as Span;
    const whole = followLayout(gists, hunks, index);
    const groups = whole?.points.map((to, at): Span => {
      const from = whole.points[at - 1] ?? hunk.from;
      return { from, to, isLayout: to[0] > from[0] && to[1] > from[1] };
    });
    spans.push(groups ?? cutSpan(gists, hunk));
    index = whole?.last ?? index;
  }
  return spans.flat();
}

/** The groups of a span, and what lies around them. */
export function cutSpan(gists: Gists, { from, to }: Span): Span[] {
  const groups = findGroups(gists, from, to);
  const spans = groups.flatMap(([start, end], at): Span[] => [
    { from: groups[at - 1]?.[1] ?? from, to: start },
    { from: start, to: end, isLayout: true },
  ]);
  return [...spans, { from: groups.at(-1)?.[1] ?? from, to }];
}

/**
 * The ends of the groups, if layout explains all from one hunk's start to its end or a later one's. A formatter moves
 * braces, so that the unchanged lines between two hunks may have been matched by chance.
 */
function followLayout(
  gists: Gists,
  spans: Span[],
  first: number,
): { points: Point[]; last: number } | undefined {
  const points: Point[] = [];
  let at = (spans[first] as Span).from;
  for (let last = first; last < Math.min(spans.length, first + REACH); last++) {
    const [oldEnd, freshEnd] = (spans[last] as Span).to;
    while (at[0] < oldEnd || at[1] < freshEnd) {
      // Blank lines go with the group before them.
      const blank = skipBlank(gists, at, [oldEnd, freshEnd]);
      const next = blank ?? groupAt(gists, at);
      if (!next) return undefined;
      if (blank && points.length > 0) points.pop();
      points.push(next);
      at = next;
    }
    if (at[0] === oldEnd && at[1] === freshEnd) return { points, last };
  }
  return undefined;
}

function skipBlank({ old, fresh }: Gists, [i, j]: Point, [oldEnd, freshEnd]: Point): Point | undefined {
  const [isOldBlank, isFreshBlank] = [i < oldEnd && old[i] === "", j < freshEnd && fresh[j] === ""];
  return isOldBlank === isFreshBlank ? undefined : [i + Number(isOldBlank), j + Number(isFreshBlank)];
}

/** The end of the fewest lines from here on that say the same in both versions. */
function groupAt({ old, fresh }: Gists, [i, j]: Point): Point | undefined {
  let [a, b, oldAt, freshAt] = [old[i], fresh[j], i + 1, j + 1];
  while (a !== undefined && b !== undefined && !saySame(a, b)) {
    if (b.startsWith(a)) [a, b] = [old[oldAt++], b.slice(a.length)];
    else if (a.startsWith(b)) [a, b] = [a.slice(b.length), fresh[freshAt++]];
    else return undefined;
  }
  return a === undefined || b === undefined ? undefined : [oldAt, freshAt];
}

/** The groups in a hunk that holds other changes too. A lone bracket starts one only right after another. */
function findGroups(gists: Gists, from: Point, to: Point): [Point, Point][] {
  const groups: [Point, Point][] = [];
  let done = from;
  for (let i = from[0]; i < to[0]; i = Math.max(i + 1, done[0])) {
    const isTelling = /[\w\x80-\xff]/.test(gists.old[i] ?? "");
    const reach = isTelling ? REACH : Number(i === done[0] && groups.length > 0);
    for (let j = done[1]; j < Math.min(to[1], done[1] + reach); j++) {
      const end = gists.fresh[j] === "" && isTelling ? undefined : groupAt(gists, [i, j]);
      if (!end || end[0] > to[0] || end[1] > to[1]) continue;
      groups.push([[i, j], end]);
      done = end;
      break;
    }
  }
  return groups;
}
