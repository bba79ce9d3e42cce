import { diffLines } from "@handrail/worktree-merge";
import { hasWords, type Line, textsOf } from "./line.js";

/** A removed line and an added one that read the same. */
type Pair = [removed: Line, added: Line];

/** What is known of the file around a run. */
export interface Setting {
  /** The differences that were there before the latest change. */
  earlier: Set<Line>;
  /** The texts of the unchanged lines. */
  common: Set<string>;
}

/**
 * The lines of a run that were removed and added again, in order. Where owners meet, reading the same is not enough:
 * one's new function and the other's deleted one share a `return` and a brace by chance, and to join those
 * would leave each owner half a function.
 */
export function findReverted(run: Line[], { earlier, common }: Setting): Pair[] {
  const alike = findPairs(run);
  const owners = new Set(run.map(({ by }) => by));
  if (owners.size === 1 || owners.has("nobody") || alike.length * 2 === run.length) return alike;
  const [viaHead, viaDisk] = (["inHead", "onDisk"] as const).map((side) => {
    const written = run.filter((line) => line[side] && !earlier.has(line));
    const opposite = run.filter((line) => !line[side] && earlier.has(line));
    const pairs = findPairs([...written, ...opposite]);
    return takesBack(written, opposite, new Set(pairs.flat()), common) ? pairs : [];
  }) as [Pair[], Pair[]];
  return viaHead.length > viaDisk.length ? viaHead : viaDisk;
}

function findPairs(lines: Line[]): Pair[] {
  const removed = lines.filter(({ inHead }) => inHead);
  const added = lines.filter(({ onDisk }) => onDisk);
  const hunks = diffLines(textsOf(removed, "inHead"), textsOf(added, "onDisk"));
  const pairs: Pair[] = [];
  let [oldAt, newAt] = [0, 0];
  for (const { start, end, lines } of [...hunks, { start: removed.length, end: removed.length, lines: [] }]) {
    while (oldAt < start) pairs.push([removed[oldAt++] as Line, added[newAt++] as Line]);
    [oldAt, newAt] = [end, newAt + lines.length];
  }
  return pairs;
}

/** Whether more than chance paired the latest change's lines with the earlier ones opposite them. */
function takesBack(written: Line[], opposite: Line[], paired: Set<Line>, common: Set<string>): boolean {
  if (written.every((line) => paired.has(line))) return true;
  const said = written.filter(({ text }) => hasWords(text));
  const top = said.reduce((least, line) => Math.min(least, depthOf(line)), Number.POSITIVE_INFINITY);
  const isAllBack = opposite.every((line) => paired.has(line));
  return said.some(
    (line) => paired.has(line) && depthOf(line) === top && (isAllBack || !common.has(line.text)),
  );
}

function depthOf({ text }: Line): number {
  return text.search(/\S/);
}
