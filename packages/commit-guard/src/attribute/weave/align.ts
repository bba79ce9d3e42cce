import type { Hunk } from "@handrail/worktree-merge";
import {
  differs,
  isOn,
  type Line,
  type Side,
  type Stretch,
  sameTexts,
  stretchesOf,
  textsOf,
} from "./line.js";
import { variantsOf } from "./variants.js";

/** How many stretches apart a removal and an addition may lie and still be seen to cancel out. */
const MAX_SLIDE = 6;

/** Puts the new lines of each hunk among the old. `edit` gets the lines that a hunk removes, and makes those that it adds. */
export function placeHunks<H extends Hunk>(
  lines: readonly Line[],
  side: Side,
  hunks: H[],
  edit: (hunk: H, removed: Line[]) => Line[],
): Line[] {
  const placed: Line[] = [];
  let [position, seen] = [0, 0];
  const next = (into: Line[]): Line => {
    while (!isOn(side, lines[position] as Line)) into.push(lines[position++] as Line);
    seen++;
    into.push(lines[position] as Line);
    return lines[position++] as Line;
  };
  const passAlternatives = (): void => {
    const end = endOfAlternatives(lines, side, position);
    while (position < end) placed.push(lines[position++] as Line);
  };
  for (const hunk of hunks) {
    while (seen < hunk.start) next(placed);
    passAlternatives();
    const slots = Array.from({ length: hunk.end - hunk.start }, (): Line[] => []);
    const added = edit(hunk, slots.map(next));
    // Each new line follows the one that it replaces, so that a later insertion between two lands between them in HEAD too.
    // The last follows all that are left, so that an insertion after it does not land among them.
    const rounds = Math.max(slots.length, added.length);
    for (let offset = 0; offset < rounds; offset++) {
      for (const line of slots[offset] ?? []) placed.push(line);
      if (offset === slots.length - 1) passAlternatives();
      const fresh = offset === rounds - 1 ? added.at(-1) : offset < added.length - 1 && added[offset];
      if (fresh) placed.push(fresh);
    }
  }
  return placed.concat(lines.slice(position));
}

/**
 * Where the lines end that may yet take the place of the one above `start`: its other layouts, and what an undo took
 * out for it. A new line must not come between them.
 */
function endOfAlternatives(lines: readonly Line[], side: Side, start: number): number {
  const above = lines[start - 1];
  if (!above?.state.by) return start;
  const { by, again } = above.state;
  let variants: Set<Line> | undefined;
  let end = start;
  for (let at = start, line = lines[at]; line && !isOn(side, line); line = lines[++at]) {
    variants ??= new Set(variantsOf(above));
    if (variants.has(line) || (again && line.state.by === by)) end = at + 1;
  }
  return end;
}

/** The lines with each stretch replaced by what `map` makes of it. */
export function mapStretches(lines: Line[], map: (stretch: Line[]) => Line[]): Line[] {
  let result: Line[] | undefined;
  let position = 0;
  for (const { start, end } of stretchesOf(lines)) {
    const stretch = lines.slice(start, end);
    const mapped = map(stretch);
    if (mapped === stretch) continue;
    result ??= [];
    while (position < start) result.push(lines[position++] as Line);
    for (const line of mapped) result.push(line);
    position = end;
  }
  return result ? result.concat(lines.slice(position)) : lines;
}

/** Among repeated lines, a diff may put a line back a few lines from where an earlier one removed it. Gives their lines. */
export function findCancelling(lines: readonly Line[], isTouched: (line: Line) => boolean): Line[][] {
  const growthOf = ({ start, end }: Stretch): number =>
    lines.slice(start, end).reduce((sum, line) => sum + Number(line.state.onDisk) - Number(line.inHead), 0);
  const stretches = stretchesOf(lines).map((stretch) => ({ ...stretch, growth: growthOf(stretch) }));
  const spans: Line[][] = [];
  let position = 0;
  for (const [index, first] of stretches.entries()) {
    if (first.start < position) continue;
    let growth = 0;
    for (const last of stretches.slice(index, index + (first.growth === 0 ? 1 : MAX_SLIDE))) {
      growth += last.growth;
      const span = growth === 0 ? lines.slice(first.start, last.end) : [];
      if (!span.some(isTouched) || !sameTexts(textsOf(span, "head"), textsOf(span, "disk"))) continue;
      spans.push(span.filter(differs));
      position = last.end;
      break;
    }
  }
  return spans;
}

/** Makes a test for the texts of the unchanged lines, which looks at them only when it is first used. */
export function commonTexts(lines: readonly Line[]): (text: string) => boolean {
  let common: Set<string> | undefined;
  return (text) => {
    common ??= new Set(lines.filter((line) => line.inHead && line.state.onDisk).map((line) => line.text));
    return common.has(text);
  };
}

/** A text after these hunks, which are in order. */
export function applyHunks(texts: string[], hunks: Hunk[]): string[] {
  const pieces = hunks.flatMap(({ start, lines }, at) => [
    texts.slice(hunks[at - 1]?.end ?? 0, start),
    lines,
  ]);
  return [...pieces, texts.slice(hunks.at(-1)?.end)].flat();
}
