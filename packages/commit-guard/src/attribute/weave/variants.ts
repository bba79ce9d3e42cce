import type { Author } from "../author.js";
import { flip, isBlank, type Line, newSplice, type Splice, type State } from "./line.js";

// A formatter makes new lines that say what the old ones said: variants. At most one variant of a text is on disk, and
// that stays so because one is only ever swapped for another, whole.

/** Whether a line is off the disk only because other lines say the same in another layout. */
export function isLaidOut({ state }: Line): boolean {
  return !state.onDisk && state.by?.isLayout === true;
}

/** The lines that a line became, through every change of layout since. They may have been removed in their turn. */
export function presentFormOf(line: Line): Line[] {
  const reached = new Set([line]);
  for (const each of reached)
    for (const next of isLaidOut(each) ? (each.state.by as Splice).added : []) reached.add(next);
  return [...reached].filter((each) => !isLaidOut(each) && (each.state.onDisk || !isBlank(each.text)));
}

/** A line, and all others that have held its text in another layout. */
export function variantsOf(line: Line): Line[] {
  const [lines, splices] = [new Set([line]), new Set<Splice>()];
  for (const each of lines) {
    for (let state: State | undefined = each.state; state?.by; state = state.was) {
      if (!state.by.isLayout || splices.has(state.by)) continue;
      splices.add(state.by);
      for (const other of state.by.added) lines.add(other);
      for (const removal of state.by.removed) lines.add(removal.line);
    }
  }
  return [...lines];
}

/** Makes a test for whether no other line that counts lies among some lines. A blank one never counts. */
export function onePieceTest(all: Line[], counts: (line: Line) => boolean): (some: Line[]) => boolean {
  let places: Map<Line, number> | undefined;
  return (some) => {
    if (some.length < 2) return true;
    places ??= new Map(all.map((line, at) => [line, at]));
    const own = some.map((line) => places?.get(line) ?? 0).sort((a, b) => a - b);
    const among = new Set(some);
    return all
      .slice(own[0], own.at(-1))
      .every((line) => among.has(line) || !counts(line) || isBlank(line.text));
  };
}

/** Who chose the layout that a splice makes. To take back an undo's change gives the first layout again. */
export function authorOfLayout(splice: Splice): Author {
  const first = splice.takesBack?.takesBack;
  return first ? authorOfLayout(first) : splice.author;
}

/** Puts a line back on disk in the place of its present form. False if somebody has changed more than the layout. */
export function layBack({ splices }: { splices: Splice[] }, line: Line, author: Author): boolean {
  if (!isLaidOut(line)) return line.state.onDisk;
  const tried = new Set<Line>();
  const reach = (wanted: Line): boolean => {
    if (!isLaidOut(wanted)) return wanted.state.onDisk || isBlank(wanted.text);
    if (tried.has(wanted)) return false;
    tried.add(wanted);
    const splice = wanted.state.by as Splice;
    const isWhole = splice.added.every(reach) && splice.removed.every((each) => !each.line.state.onDisk);
    if (isWhole) splices.push(swapBack(splice, author));
    return isWhole;
  };
  return presentFormOf(line).every(({ state }) => state.onDisk) && reach(line);
}

function swapBack(splice: Splice, author: Author): Splice {
  const swap: Splice = { ...newSplice(author), isLayout: true, takesBack: splice };
  for (const line of splice.added) if (line.state.onDisk) flip(line, swap);
  for (const { line } of splice.removed) flip(line, swap);
  return swap;
}
