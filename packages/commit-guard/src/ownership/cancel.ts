import { type Line, runsOf, sameTexts, textsOf, unchanged } from "./line.js";
import { findReverted, type Setting } from "./reverted.js";

/** How many runs apart a removal and an addition may lie and still be seen to cancel out. */
const MAX_SLIDE_RUNS = 6;

/**
 * Joins each line that was removed and added again into an unchanged one, as after a revert or a commit.
 * `old` are the lines before the change.
 */
export function cancelOut(lines: readonly Line[], old: readonly Line[]): Line[] {
  const setting = {
    earlier: new Set(old.filter(({ by }) => by)),
    common: new Set(lines.filter(({ by }) => !by).map(({ text }) => text)),
  };
  const pieces: (readonly Line[])[] = [];
  let position = 0;
  for (const { start, end } of runsOf(lines)) {
    pieces.push(lines.slice(position, start), cancelInRun(lines.slice(start, end), setting));
    position = end;
  }
  pieces.push(lines.slice(position));
  return cancelAcrossRuns(pieces.flat());
}

function cancelInRun(run: Line[], setting: Setting): Line[] {
  const removed = run.filter(({ inHead }) => inHead);
  const added = run.filter(({ onDisk }) => onDisk);
  if (removed.length === 0 || added.length === 0) return run;
  const order = new Map(run.map((line, index) => [line, index]));
  const result: Line[][] = [];
  let [oldAt, newAt] = [0, 0];
  const differing = (oldEnd: number, newEnd: number): Line[] =>
    [...removed.slice(oldAt, oldEnd), ...added.slice(newAt, newEnd)].sort(
      (a, b) => (order.get(a) ?? 0) - (order.get(b) ?? 0),
    );
  for (const [old, fresh] of findReverted(run, setting)) {
    const [oldEnd, newEnd] = [removed.indexOf(old, oldAt), added.indexOf(fresh, newAt)];
    result.push(differing(oldEnd, newEnd), [unchanged(old.text)]);
    [oldAt, newAt] = [oldEnd + 1, newEnd + 1];
  }
  result.push(differing(removed.length, added.length));
  return result.flat();
}

/** Among repeated lines, a diff may put a line back a few lines from where an earlier one removed it. */
function cancelAcrossRuns(lines: Line[]): Line[] {
  const runs = runsOf(lines).map(({ start, end }) => ({
    start,
    end,
    growth: lines.slice(start, end).reduce((sum, { onDisk }) => sum + (onDisk ? 1 : -1), 0),
  }));
  const pieces: Line[][] = [];
  let position = 0;
  for (const [index, first] of runs.entries()) {
    if (first.start < position || first.growth === 0) continue;
    let { growth } = first;
    for (const last of runs.slice(index + 1, index + MAX_SLIDE_RUNS)) {
      growth += last.growth;
      if (growth !== 0) continue;
      const span = lines.slice(first.start, last.end);
      const texts = textsOf(span, "inHead");
      if (!sameTexts(texts, textsOf(span, "onDisk"))) continue;
      pieces.push(lines.slice(position, first.start), texts.map(unchanged));
      position = last.end;
      break;
    }
  }
  return position === 0 ? lines : [...pieces, lines.slice(position)].flat();
}
