import type { Hunk } from "@handrail/worktree-merge";
import { gistsOf, roughGist } from "./gist.js";

/** A hunk, or a part of one. With `isLayout`, its new lines are its old ones laid out otherwise. */
export type Piece = Hunk & { isLayout?: boolean };

/** How far ahead to look for where a reformatted line went. */
const REACH = 60;

/** Both versions, as the gist of each line. */
interface Gists {
  old: string[];
  fresh: string[];
}

/** A place in the old lines, and one in the new. */
type Point = [old: number, fresh: number];

/** Cuts hunks into the smallest groups of lines that changed in layout alone, and the rest. */
export function findLayout(path: string, old: string[], fresh: string[], hunks: Hunk[]): Piece[] {
  if (!hunks.some((hunk) => mayHoldLayout(old, hunk))) return hunks;
  let shift = 0;
  const spans = hunks.map(({ start, end, lines }): [Point, Point] => {
    const from: Point = [start, start + shift];
    shift += lines.length - (end - start);
    return [from, [end, end + shift]];
  });
  const gists = { old: gistsOf(path, old), fresh: gistsOf(path, fresh) };
  const pieces: Piece[] = [];
  const add = ([start, from]: Point, [end, to]: Point, isLayout: boolean): void => {
    const lines = fresh.slice(from, to);
    const isSame = lines.length === end - start && lines.every((text, at) => text === old[start + at]);
    if (!isSame) pieces.push({ start, end, lines, isLayout });
  };
  for (let index = 0; index < spans.length; index++) {
    const [from, to] = spans[index] as [Point, Point];
    const whole = followLayout(gists, spans, index);
    let at = from;
    if (whole) {
      for (const point of whole.points) {
        add(at, point, point[0] > at[0] && point[1] > at[1]);
        at = point;
      }
      index = whole.last;
      continue;
    }
    for (const [start, end] of findGroups(gists, from, to)) {
      add(at, start, false);
      add(start, end, true);
      at = end;
    }
    add(at, to, false);
  }
  return pieces;
}

/** Whether two texts differ in layout alone. */
export function isSameButLayout(path: string, old: string[], fresh: string[]): boolean {
  return gistsOf(path, old).join("") === gistsOf(path, fresh).join("");
}

/** Whether a hunk may change layout. It is cheap, and says yes too often. */
export function mayHoldLayout(old: string[], { start, end, lines }: Hunk): boolean {
  if (start === end || lines.length === 0) return false;
  const [removed, added] = [old.slice(start, end).map(roughGist), lines.map(roughGist)];
  if (removed.length * added.length > REACH ** 2) return true;
  return removed.some((a) => added.some((b) => a !== "" && b !== "" && (a.startsWith(b) || b.startsWith(a))));
}

/**
 * The ends of the groups, if layout explains all from one hunk's start to its end or a later one's. A formatter moves
 * braces, so that the unchanged lines between two hunks may have been matched by chance.
 */
function followLayout(
  gists: Gists,
  spans: [Point, Point][],
  first: number,
): { points: Point[]; last: number } | undefined {
  const points: Point[] = [];
  let at = (spans[first] as [Point, Point])[0];
  for (let last = first; last < Math.min(spans.length, first + REACH); last++) {
    const [oldEnd, freshEnd] = (spans[last] as [Point, Point])[1];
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
  while (a !== undefined && b !== undefined && a !== b) {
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
