import { diffLines } from "@handrail/worktree-merge";
import { depthOf, hasWords, isOn, type Line, type Side } from "./line.js";
import { variantsOf } from "./variants.js";

/** A line that a change added, and an older one that it turns out to be. */
export type Pair = [fresh: Line, older: Line];

/** The lines of two lists that read the same, in order. */
export function findPairs(fresh: Line[], older: Line[]): Pair[] {
  if (fresh.length === 0 || older.length === 0) return [];
  const [from, to] = [older, fresh].map((lines) => lines.map(({ text }) => text)) as [string[], string[]];
  const pairs: Pair[] = [];
  let [oldAt, newAt] = [0, 0];
  for (const { start, end, lines } of [
    ...diffLines(from, to),
    { start: from.length, end: from.length, lines: [] },
  ]) {
    while (oldAt < start) pairs.push([fresh[newAt++] as Line, older[oldAt++] as Line]);
    [oldAt, newAt] = [end, newAt + lines.length];
  }
  return pairs;
}

/**
 * The pairs, if more than chance made them. Reading the same is not enough: one's new function and the other's deleted
 * one share a `return` and a brace, and to join those would leave each owner half a function.
 */
export function findReverted(fresh: Line[], older: Line[], isCommon: (text: string) => boolean): Pair[] {
  const pairs = findPairs(fresh, older);
  if (pairs.length === 0 || pairs.length === fresh.length) return pairs;
  const top = fresh
    .filter(hasWords)
    .reduce((least, line) => Math.min(least, depthOf(line.text)), Number.POSITIVE_INFINITY);
  const isAllBack = pairs.length === older.length;
  // Many statements start with `const {` or `try {`.
  const isDistinctive = (text: string): boolean => !isCommon(text) && !/^\W*\w+\W*[{([]\s*$/.test(text);
  const isMeant = ([line]: Pair): boolean =>
    hasWords(line) && depthOf(line.text) === top && (isAllBack || isDistinctive(line.text));
  return pairs.some(isMeant) ? pairs : [];
}

/** A stretch in which each pair is one line, the older. Both versions keep their order. */
export function joinPairs(stretch: Line[], pairs: Pair[], side: Side): Line[] {
  if (pairs.length === 0) return stretch;
  const [on, off] = [stretch.filter((line) => isOn(side, line)), stretch.filter((line) => !isOn(side, line))];
  const order = new Map(stretch.map((line, index) => [line, index]));
  const pieces: Line[][] = [];
  let [onAt, offAt] = [0, 0];
  const between = (onEnd: number, offEnd: number): Line[] => {
    const [first, middle, last] = partByVariants(off.slice(offAt, offEnd), off[offAt - 1], off[offEnd]);
    const mixed = [...on.slice(onAt, onEnd), ...middle].sort(
      (a, b) => (order.get(a) ?? 0) - (order.get(b) ?? 0),
    );
    return [...first, ...mixed, ...last];
  };
  for (const [fresh, older] of pairs) {
    const [onEnd, offEnd] = [on.indexOf(fresh, onAt), off.indexOf(older, offAt)];
    pieces.push(between(onEnd, offEnd), [older]);
    [onAt, offAt] = [onEnd + 1, offEnd + 1];
  }
  return [...pieces, between(on.length, off.length)].flat();
}

/** The lines that must stay beside the one above, being other layouts of it, the free ones, and those of the one below. */
function partByVariants(lines: Line[], above?: Line, below?: Line): [Line[], Line[], Line[]] {
  const [upper, lower] = [above, below].map(
    (line) => new Set(line && lines.length > 0 ? variantsOf(line) : []),
  );
  const start = lines.findLastIndex((line) => upper?.has(line)) + 1;
  const found = lines.findIndex((line, at) => at >= start && lower?.has(line));
  const end = found < 0 ? lines.length : found;
  return [lines.slice(0, start), lines.slice(start, end), lines.slice(end)];
}
