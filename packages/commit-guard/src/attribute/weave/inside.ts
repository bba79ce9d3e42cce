import { type Author, isSameHand } from "../author.js";
import { dialectOf } from "../layout/dialects.js";
import type { Piece } from "../layout/pieces.js";
import { depthOf, differs, hasWords, inEffect, isBlank, type Line, type Splice } from "./line.js";

// An insertion or a deletion mostly stands by itself. These are the places where it belongs to the line beside it.

/** A piece. With `repeated`, its line at that place is the line that it removes, which it only depends on. */
export type Tied = Piece & { repeated?: number };

/** Widens each insertion or deletion that cannot be had without a neighbour, so that it counts as a change of that line. */
export function tieToNeighbours(path: string, lines: Line[], pieces: Piece[], author: Author): Tied[] {
  let onDisk: Line[] | undefined;
  const isOthersChange = (line: Line | undefined): line is Line => {
    const splice = line && differs(line) && inEffect(line.state).by;
    return !!splice && splice.removed.length > 0 && !isSameHand(splice.author, author);
  };
  const isMoved = movedTest(lines, author);
  return pieces.map((piece, index) => {
    const { start, end, lines: texts } = piece;
    if (start !== end && texts.length > 0) return piece;
    onDisk ??= lines.filter(({ state }) => state.onDisk);
    const above = pieces[index - 1]?.end === start ? undefined : onDisk[start - 1];
    const below = onDisk[end];
    const withAbove = { start: start - 1, end, lines: [above?.text ?? "", ...texts] };
    const isEdit = start < end || !texts.every(isBlank);
    const within = start < end ? onDisk.slice(start, end) : [below];
    if (isEdit && [above, ...within].every(isMoved)) return { ...withAbove, repeated: 0 };
    if (start !== end) return piece;
    // A blank line amid uncommitted ones is part of their layout.
    if (texts.every(isBlank))
      return above && below && differs(above) && differs(below) ? { ...withAbove, isLayout: true } : piece;
    if (isOthersChange(above) && (endsMidStatement(above) || sharesNewIndent(path, above, texts)))
      return { ...withAbove, repeated: 0 };
    const isFree = (pieces[index + 1]?.start ?? Number.POSITIVE_INFINITY) > start + 1;
    if (isFree && isOthersChange(below) && sharesNewIndent(path, below, texts))
      return { start, end: end + 1, lines: [...texts, below.text], repeated: texts.length };
    return piece;
  });
}

/** Makes a test for the uncommitted lines that another hand has moved, by taking them out elsewhere in the same change. */
function movedTest(lines: Line[], author: Author): (line: Line | undefined) => boolean {
  const keyOf = ({ text, state }: Line): string => `${inEffect(state).by?.author.seq} ${text}`;
  const isOthersEdit = (line: Line): boolean => {
    const splice = differs(line) && hasWords(line) && inEffect(line.state).by;
    return !!splice && !splice.isLayout && !isSameHand(splice.author, author);
  };
  let removed: Set<string> | undefined;
  return (line) => {
    if (!line || !isOthersEdit(line)) return false;
    removed ??= new Set(lines.filter((each) => each.inHead && isOthersEdit(each)).map(keyOf));
    return removed.has(keyOf(line));
  };
}

/** Whether a line ends inside what was one line before: a statement that has been wrapped, and perhaps grown. */
function endsMidStatement(line: Line, splice = inEffect(line.state).by): boolean {
  const at = splice?.added.indexOf(line) ?? -1;
  if (!splice || at < 0) return false;
  const isLast = splice.added.slice(at + 1).every(({ text }) => isBlank(text));
  if (!splice.isLayout) {
    const [old, fresh] = [splice.removed.map((each) => each.line), splice.added.slice(0, at + 1)];
    const deepest = nestingAfterEach(old).reduce((most, depth) => Math.max(most, depth), 0);
    return !isLast && old.length > 0 && (nestingAfterEach(fresh).at(-1) ?? 0) > deepest;
  }
  const source = splice.removed.at(-1);
  if (!isLast || !source?.state.was || source.line.inHead) return !isLast;
  return endsMidStatement(source.line, inEffect(source.state.was).by);
}

/** How many brackets are open after each line. */
function nestingAfterEach(lines: Line[]): number[] {
  let depth = 0;
  return lines.map(({ text }) => {
    depth += (text.match(/[([{]/g)?.length ?? 0) - (text.match(/[)\]}]/g)?.length ?? 0);
    return depth;
  });
}

/** Whether new lines lie in a block that was indented anew, in a language where that has meaning. */
function sharesNewIndent(path: string, line: Line, texts: string[]): boolean {
  const { removed } = inEffect(line.state).by as Splice;
  const isMoved = ({ line: old }: Splice["removed"][number]): boolean =>
    old.text !== line.text && old.text.trimStart() === line.text.trimStart();
  const first = texts.find((text) => !isBlank(text)) ?? "";
  return dialectOf(path).isIndented === true && depthOf(first) >= depthOf(line.text) && removed.some(isMoved);
}
