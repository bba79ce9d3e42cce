import { hasText } from "./text.js";

/** Cuts are compared only this far apart, and blank lines skipped only this long, so that uniform text stays cheap. */
const REACH = 100;

/**
 * A block among repeated lines, such as a function between others, can be marked at several offsets. This joins
 * the pieces of each block in `changed` and moves it to where it starts and ends with the text's own structure.
 * Otherwise the other side's edit could land inside it.
 */
export function slideBlocks(lines: readonly string[], changed: boolean[]): void {
  let [start, end] = [0, 0];
  const up = (): boolean => {
    if (start === 0 || lines[start - 1] !== lines[end - 1]) return false;
    changed[--start] = true;
    changed[--end] = false;
    while (changed[start - 1]) start--;
    return true;
  };
  const down = (): boolean => {
    if (lines[start] !== lines[end]) return false;
    changed[start++] = false;
    changed[end++] = true;
    while (changed[end]) end++;
    return true;
  };
  for (start = changed.indexOf(true); start >= 0; start = changed.indexOf(true, end)) {
    for (end = start; changed[end]; ) end++;
    let size: number;
    let room: number;
    do {
      size = end - start;
      while (up());
      for (room = 0; down(); ) room++;
    } while (size !== end - start);
    if (room === 0) continue;
    const costs = Array.from(
      { length: Math.min(room, REACH) + 1 },
      (_, shift) => cutCost(lines, start - shift) + cutCost(lines, end - shift),
    );
    for (let shift = costs.indexOf(Math.min(...costs)); shift > 0; shift--) up();
  }
}

/**
 * An edit at the end of one function and a new function after it can be marked as one block, which runs over the
 * first one's closing lines and ends before the second one's. This gives the first its closing lines back.
 */
export function splitBlocks(lines: readonly string[], changed: boolean[]): void {
  for (let start = changed.indexOf(true), end = 0; start >= 0; start = changed.indexOf(true, end)) {
    for (end = start; changed[end]; ) end++;
    const depth = depthOf(lines[start]);
    for (let cut = start + 1; cut < Math.min(end, start + REACH); cut++) {
      let size = 0;
      while (cut + size < end && !changed[end + size] && lines[cut + size] === lines[end + size]) size++;
      if (!lines.slice(cut, cut + size).some((line) => line.trim() && depthOf(line) < depth)) continue;
      changed.fill(false, cut, cut + size).fill(true, end, end + size);
      end = cut;
    }
  }
}

function depthOf(line = ""): number {
  return line.search(/\S/);
}

/** How bad a cut before a line is: best after a blank line and at little depth, worst before a closing bracket. */
function cutCost(lines: readonly string[], index: number): number {
  const next = lines.slice(index, index + REACH).find((line) => line.trim() !== "");
  if (next === undefined) return 0;
  const followsText = lines[index - 1]?.trim() ? 1 : 0;
  return 4 * depthOf(next) + (hasText(next) ? 0 : 2) + followsText;
}
