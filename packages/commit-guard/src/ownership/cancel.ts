import { diffLines } from "@handrail/worktree-merge";
import { type Line, runsOf, sameTexts, textsOf, unchanged } from "./line.js";

/** How many runs apart a removal and an addition may lie and still be seen to cancel out. */
const MAX_SLIDE_RUNS = 6;

/** Joins each line that was removed and added again into an unchanged one, as after a revert or a commit. */
export function cancelOut(lines: readonly Line[]): Line[] {
  const pieces: (readonly Line[])[] = [];
  let position = 0;
  for (const { start, end } of runsOf(lines)) {
    pieces.push(lines.slice(position, start), cancelInRun(lines.slice(start, end)));
    position = end;
  }
  pieces.push(lines.slice(position));
  return cancelAcrossRuns(pieces.flat());
}

function cancelInRun(run: Line[]): Line[] {
  const removed = run.filter(({ inHead }) => inHead);
  const added = run.filter(({ onDisk }) => onDisk);
  if (removed.length === 0 || added.length === 0) return run;
  const order = new Map(run.map((line, index) => [line, index]));
  const result: Line[][] = [];
  let [oldAt, newAt] = [0, 0];
  for (const { start, end, lines } of diffLines(textsOf(removed, "inHead"), textsOf(added, "onDisk"))) {
    newAt += start - oldAt;
    const differing = [...removed.slice(start, end), ...added.slice(newAt, newAt + lines.length)];
    result.push(
      textsOf(removed.slice(oldAt, start), "inHead").map(unchanged),
      differing.sort((a, b) => (order.get(a) ?? 0) - (order.get(b) ?? 0)),
    );
    [oldAt, newAt] = [end, newAt + lines.length];
  }
  result.push(textsOf(removed.slice(oldAt), "inHead").map(unchanged));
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
