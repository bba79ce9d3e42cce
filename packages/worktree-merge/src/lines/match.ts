import { diffArrays } from "diff";
import { hasText } from "./text.js";

/** The index of one line in the old text and in the new. */
type Match = [before: number, after: number];

interface Line {
  text: string;
  index: number;
}

/** Myers' search costs about lines × edits. These keep it bounded, and unlike a timer they give one answer. */
const MAX_STEPS = 20_000_000;
const MAX_EDITS = 400;
const MIN_EDITS = 8;
/** How many repeated lines it is worth leaving unmatched, to match one that occurs once in each text. */
const ANCHOR_BONUS = 4;

/** The lines that two texts have in common, in order. Past the search's bound it finds fewer, never wrong ones. */
export function matchLines(before: readonly string[], after: readonly string[]): Match[] {
  const left = linesAlsoIn(before, after);
  const right = linesAlsoIn(after, before);
  const affordable = Math.floor(MAX_STEPS / (left.length + right.length + 1));
  const maxEdits = Math.max(MIN_EDITS, Math.min(MAX_EDITS, affordable));
  const most = search(left, right, maxEdits);
  const anchors = findAnchors(left, right);
  const isAnchor = new Set(anchors.map(([position]) => (left[position] as Line).index));
  const anchorsIn = (matches: Match[]): number => matches.filter(([index]) => isAnchor.has(index)).length;
  if (most && anchorsIn(most) === anchors.length) return most;
  // The most matches may pair the braces of two different functions, at the cost of the lines that name them.
  const anchored = searchBetweenAnchors(left, right, anchors, maxEdits);
  const worth = (matches: Match[]): number => matches.length + ANCHOR_BONUS * anchorsIn(matches);
  return most && worth(most) >= worth(anchored) ? most : anchored;
}

/** A line that only one text has can match nothing, and most edited lines are such. */
function linesAlsoIn(lines: readonly string[], other: readonly string[]): Line[] {
  const known = new Set(other);
  return lines.map((text, index) => ({ text, index })).filter(({ text }) => known.has(text));
}

function search(left: Line[], right: Line[], maxEditLength: number): Match[] | undefined {
  if (left.length === 0 || right.length === 0) return [];
  const parts = diffArrays(left, right, { comparator: (a, b) => a.text === b.text, maxEditLength });
  if (!parts) return undefined;
  const matches: Match[] = [];
  let position = 0;
  for (const { added, removed, value } of parts) {
    if (added) continue;
    // An unchanged part holds the new text's lines.
    if (!removed) {
      for (const [offset, line] of value.entries()) {
        matches.push([(left[position + offset] as Line).index, line.index]);
      }
    }
    position += value.length;
  }
  return matches;
}

/** The positions of lines with words that occur once in each text, and in the same order. */
function findAnchors(left: Line[], right: Line[]): Match[] {
  const inRight = uniquePositions(right);
  const candidates = [...uniquePositions(left)].flatMap(([text, position]): Match[] => {
    const other = inRight.get(text);
    return other === undefined || !hasText(text) ? [] : [[position, other]];
  });
  return longestRising(candidates);
}

/** Patience diff: the anchors cut the search into small ones. */
function searchBetweenAnchors(left: Line[], right: Line[], anchors: Match[], maxEdits: number): Match[] {
  if (anchors.length === 0) return [];
  const pieces: Match[][] = [];
  let [from, to] = [0, 0];
  for (const [i, j] of anchors) {
    pieces.push(search(left.slice(from, i), right.slice(to, j), maxEdits) ?? []);
    pieces.push([[(left[i] as Line).index, (right[j] as Line).index]]);
    [from, to] = [i + 1, j + 1];
  }
  pieces.push(search(left.slice(from), right.slice(to), maxEdits) ?? []);
  return pieces.flat();
}

function uniquePositions(lines: Line[]): Map<string, number> {
  const positions = new Map<string, number>();
  const repeated = new Set<string>();
  for (const [position, { text }] of lines.entries()) {
    if (positions.has(text)) repeated.add(text);
    else positions.set(text, position);
  }
  for (const text of repeated) positions.delete(text);
  return positions;
}

interface Chain {
  match: Match;
  previous: Chain | undefined;
}

/** The longest run of `matches` whose second halves rise too. */
function longestRising(matches: Match[]): Match[] {
  const piles: Chain[] = [];
  for (const match of matches) {
    let [low, high] = [0, piles.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((piles[middle] as Chain).match[1] < match[1]) low = middle + 1;
      else high = middle;
    }
    piles[low] = { match, previous: piles[low - 1] };
  }
  const longest: Match[] = [];
  for (let link = piles.at(-1); link; link = link.previous) longest.push(link.match);
  return longest.reverse();
}
