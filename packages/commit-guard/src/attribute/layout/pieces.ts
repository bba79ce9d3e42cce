import { diffLines, type Hunk } from "@handrail/worktree-merge";
import { sameTexts } from "../weave/line.js";
import { gistsOf, roughGist } from "./gist.js";
import { cutHunks, cutSpan, REACH, type Span } from "./groups.js";

/** A hunk, or a part of one. With `isLayout`, its new lines are its old ones laid out otherwise. */
export type Piece = Hunk & { isLayout?: boolean };

/** A hunk, with where its lines start in the new version. */
type Placed<H extends Hunk> = H & { at: number };

/** How many unchanged lines beside a hunk a diff may have matched by chance. */
const MARGIN = 4;

/** Cuts hunks into the smallest groups of lines that changed in layout alone, and the rest. */
export function findLayout(path: string, old: string[], fresh: string[], hunks: Hunk[]): Piece[] {
  if (!clustersOf(hunks).some((cluster) => mayHoldLayout(old, cluster))) return hunks;
  const gists = { old: gistsOf(path, old), fresh: gistsOf(path, fresh) };
  const piecesOf = (spans: Span[]): Piece[] =>
    spans.flatMap(({ from, to, isLayout }) => {
      const [start, end, lines] = [from[0], to[0], fresh.slice(from[1], to[1])];
      return sameTexts(old.slice(start, end), lines) ? [] : { start, end, lines, isLayout };
    });
  const pieces = piecesOf(
    cutHunks(
      gists,
      place(hunks).map((hunk) => spanOf([hunk])),
    ),
  );
  const countUnexplained = unexplainedCounter(old, fresh);
  return clustersOf(place(pieces)).flatMap((cluster) => {
    const unexplained = countUnexplained(cluster);
    if (unexplained === 0 || !mayHoldLayout(old, cluster)) return cluster;
    // The diff may have matched a line of a reformatted statement with one of a new statement beside it.
    const again = piecesOf(cutSpan(gists, widen(spanOf(cluster), old.length)));
    const isBetter = again.some(({ isLayout }) => isLayout) && countUnexplained(again) < unexplained;
    return isBetter ? again.flatMap((piece) => (piece.isLayout ? piece : narrow(old, piece))) : cluster;
  });
}

/** The changes of layout between two versions, without their other changes. */
export function findLayoutAlone(path: string, old: string[], fresh: string[]): Placed<Piece>[] {
  return place(findLayout(path, old, fresh, diffLines(old, fresh))).filter(({ isLayout }) => isLayout);
}

/** Whether two texts differ in layout alone. */
export function isSameButLayout(path: string, old: string[], fresh: string[]): boolean {
  return gistsOf(path, old).join("") === gistsOf(path, fresh).join("");
}

/** Whether neighbouring hunks may change layout. It is cheap, and says yes too often. */
export function mayHoldLayout(old: string[], hunks: Hunk[]): boolean {
  const removed = hunks.flatMap(({ start, end }) => old.slice(start, end)).map(roughGist);
  const added = removed.length > 0 ? hunks.flatMap(({ lines }) => lines).map(roughGist) : [];
  if (removed.length * added.length > REACH ** 2) return true;
  return removed.some((a) => added.some((b) => a !== "" && b !== "" && (a.startsWith(b) || b.startsWith(a))));
}

/** Tells each of a diff's hunks where it lies in the new version. */
export function place<H extends Hunk>(hunks: H[]): Placed<H>[] {
  let shift = 0;
  return hunks.map((hunk) => {
    const at = hunk.start + shift;
    shift += hunk.lines.length - (hunk.end - hunk.start);
    return { ...hunk, at };
  });
}

/** Hunks that lie close together. */
function clustersOf<H extends Hunk>(hunks: H[]): H[][] {
  const clusters: H[][] = [];
  for (const [index, hunk] of hunks.entries()) {
    const previous = hunks[index - 1];
    if (previous && hunk.start - previous.end <= 2 * MARGIN) clusters.at(-1)?.push(hunk);
    else clusters.push([hunk]);
  }
  return clusters;
}

function spanOf(hunks: Placed<Hunk>[]): Span {
  const [first, last] = [hunks[0], hunks.at(-1)] as [Placed<Hunk>, Placed<Hunk>];
  return { from: [first.start, first.at], to: [last.end, last.at + last.lines.length] };
}

function widen({ from, to }: Span, oldLength: number): Span {
  const [above, below] = [Math.min(MARGIN, from[0]), Math.min(MARGIN, oldLength - to[0])];
  return { from: [from[0] - above, from[1] - above], to: [to[0] + below, to[1] + below] };
}

/** A hunk without its unchanged lines. */
function narrow(old: string[], { start, end, lines }: Hunk): Hunk[] {
  const inner = diffLines(old.slice(start, end), lines);
  return inner.map((hunk) => ({ ...hunk, start: start + hunk.start, end: start + hunk.end }));
}

/** Makes a function that counts the lines which only one version has, and layout does not explain. */
function unexplainedCounter(old: string[], fresh: string[]): (pieces: Piece[]) => number {
  const [inOld, inFresh] = [new Set(old), new Set(fresh)];
  return (pieces) =>
    pieces
      .flatMap(({ start, end, lines, isLayout }) => (isLayout ? [] : [...old.slice(start, end), ...lines]))
      .filter((text) => !inOld.has(text) || !inFresh.has(text)).length;
}
