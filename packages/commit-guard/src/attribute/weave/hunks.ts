import { groupBy } from "../../checkout/files.js";
import { type Author, isSameHand } from "../author.js";
import { commonTexts, findCancelling, mapStretches, placeHunks } from "./align.js";
import type { Tied } from "./inside.js";
import { differs, flip, type Line, MISSING, newSplice, recognise, type Splice, stretchesOf } from "./line.js";
import { ownerOf } from "./owner.js";
import { findPairs, findReverted, joinPairs, type Pair } from "./pairs.js";
import { recall, type Weaving, type Writer } from "./recall.js";
import { layBack, presentFormOf, variantsOf } from "./variants.js";

/** One change of the working file. */
export interface Writing extends Writer {
  /** Whose the new lines are, if not the author's. */
  owner?: Author;
  /** All of the file's splices, in order. New ones are added. */
  splices: Splice[];
}

/** The lines after a change of the working file, each with how it came to be there or to go. */
export function writeHunks(old: Line[], hunks: Tied[], writing: Writing): Line[] {
  const own = new Set<Splice | undefined>();
  const repeats = new Set<Line | undefined>();
  let lines = placeHunks(old, "disk", hunks, ({ lines: texts, isLayout, repeated = -1 }, removed) => {
    const splice = Object.assign(startSplice(writing), { isLayout, born: texts.length });
    own.add(splice);
    for (const line of removed) flip(line, splice);
    const state = { onDisk: true, by: splice, was: MISSING };
    splice.added = texts.map((text) => ({ text, inHead: false, state }));
    repeats.add(splice.added[repeated]);
    return splice.added;
  });
  const isTouched = (line: Line): boolean => own.has(line.state.by);
  const isFresh = (line: Line): boolean =>
    isTouched(line) && line.state.was === MISSING && !line.inHead && !repeats.has(line);
  const weaving = { ...writing, isTouched, isFresh };

  // Some of what seems new is HEAD's own text, and some is what another hand had lost.
  lines = mapStretches(lines, (stretch) => putBack(stretch, findLaidBack(stretch, weaving)));
  const isCommon = commonTexts(lines);
  lines = mapStretches(lines, (stretch) => putBack(stretch, findRetyped(stretch, weaving, isCommon)));
  for (const span of findCancelling(lines, isTouched)) cancel(span, weaving);
  return recall(lines, { ...weaving, isFresh: (line) => isFresh(line) && !hasSource(line) });
}

/** The working file is as HEAD has it again, so that no diff is needed, which could only cut the lines differently. */
export function discardDifferences(lines: Line[], writing: Writing): void {
  for (const line of lines) if (line.inHead) layBack(writing, line, writing.author);
  for (const { start, end } of stretchesOf(lines)) {
    const splice = Object.assign(startSplice(writing), { isDiscard: true });
    for (const line of lines.slice(start, end).filter(differs)) flip(line, splice);
  }
}

function startSplice({ author, owner, splices }: Writing): Splice {
  const splice = { ...newSplice(author), owner };
  splices.push(splice);
  return splice;
}

/** The new layouts that are HEAD's layout of the same text. */
function findLaidBack(stretch: Line[], { isFresh, isTouched }: Weaving): Pair[] {
  const laidOut = stretch.filter((line) => isFresh(line) && line.state.by?.isLayout);
  const places = new Map(laidOut.length > 0 ? stretch.map((line, at) => [line, at]) : []);
  const placeOf = (line: Line): number => places.get(line) ?? -1;
  const pairs: Pair[] = [];
  for (const fresh of groupBy(laidOut, ({ state }) => state.by).values()) {
    const done = placeOf(pairs.at(-1)?.[1] as Line);
    const inHead = variantsOf(fresh[0] as Line).filter(
      (line) => line.inHead && !isTouched(line) && placeOf(line) > done,
    );
    pairs.push(
      ...findPairs(
        fresh,
        inHead.sort((a, b) => placeOf(a) - placeOf(b)),
      ),
    );
  }
  return pairs;
}

/** The new lines that are deleted lines of HEAD's. */
function findRetyped(
  stretch: Line[],
  { author, isFresh, isTouched }: Weaving,
  isCommon: (text: string) => boolean,
): Pair[] {
  const fresh = stretch.filter((line) => isFresh(line) && !line.state.by?.isLayout);
  if (fresh.length === 0) return [];
  const deleted = stretch.filter(
    (line) => line.inHead && !isTouched(line) && !presentFormOf(line).some(({ state }) => state.onDisk),
  );
  const isOwn = deleted.every((line) => isSameHand(ownerOf(line.state), author));
  return isOwn ? findPairs(fresh, deleted) : findReverted(fresh, deleted, isCommon);
}

function putBack(stretch: Line[], pairs: Pair[]): Line[] {
  const joined = joinPairs(stretch, pairs, "disk");
  for (const [fresh, older] of pairs) {
    const splice = recognise(fresh, older);
    older.state = { onDisk: true, by: splice, was: older.state };
    splice.restored++;
  }
  return joined;
}

/** Makes lines that read as HEAD's again be HEAD's. */
function cancel(span: Line[], { isFresh, isTouched, splices }: Weaving & Writing): void {
  const splice = span.find(isTouched)?.state.by ?? (splices.at(-1) as Splice);
  for (const line of span) {
    if (isFresh(line)) (line.state.by as Splice).born--;
    if (isTouched(line)) line.state = line.state.was ?? MISSING;
    else flip(line, splice);
  }
}

/** Whether a line is another layout of one that already differed from HEAD, and so has not come back from anywhere. */
function hasSource({ state: { by } }: Line): boolean {
  return (
    by?.isLayout === true && by.removed.some(({ line, state }) => !line.inHead || state.was?.by?.isLayout)
  );
}
