import { groupBy } from "../../checkout/files.js";
import { type Author, partyOf } from "../author.js";
import { findLayoutAlone } from "../layout/pieces.js";
import { applyHunks, mapStretches } from "./align.js";
import {
  before,
  hasWords,
  inEffect,
  isGone,
  type Line,
  MISSING,
  newSplice,
  recognise,
  type Splice,
  type State,
} from "./line.js";
import { ownerOf } from "./owner.js";
import { findPairs, joinPairs, type Pair } from "./pairs.js";

/** A block with fewer characters than this is recognised only in its old place. */
const DISTINCTIVE_LENGTH = 4;

/** Who makes a change. */
export interface Writer {
  author: Author;
  /** It applies a stash, so that even the author's own lines are only coming back. */
  unstashes?: boolean;
}

/** A change that is being woven in. It has touched some lines, and those that it seems to have made are fresh. */
export interface Weaving extends Writer {
  isTouched(line: Line): boolean;
  isFresh(line: Line): boolean;
}

/**
 * Gives lines back to their owners where a change only brought them back: from a stash or a backup, or from elsewhere
 * in the file.
 */
export function recall(lines: Line[], change: Weaving): Line[] {
  const isLost = (line: Line): boolean => isGone(line) && isOthers(line, change);
  const returned = new Set<Splice | undefined>();
  const result = lines.some(isLost)
    ? recallMoved(
        mapStretches(lines, (stretch) => recallInPlace(stretch, stretch.filter(isLost), change, returned)),
        isLost,
        change,
      )
    : lines;
  for (const line of result) {
    const { by, was } = line.state;
    if (!line.inHead || line.state.onDisk || !by || !was || !change.isTouched(line)) continue;
    const revert = inEffect(was);
    if (!isOthers({ ...line, state: revert }, change)) continue;
    // A deletion has no text to know it by, so it returns only with all that came with it.
    const isWhole = by.born === 0 && !revert.by?.removed.some((each) => isLost(each.line));
    if (isWhole || returned.has(by)) restore(line, revert.was as State, by);
  }
  return result;
}

/** A new version, with the lost lines that it brings back in the layout that they had. A formatter may have run since. */
export function inLayoutWhenLost(path: string, lines: Line[], texts: string[], writer: Writer): string[] {
  const lost = new Set(lines.filter((line) => isGone(line) && isOthers(line, writer)));
  if (lost.size === 0) return texts;
  const known = lines.filter((line) => line.state.onDisk || lost.has(line));
  const pieces = findLayoutAlone(
    path,
    texts,
    known.map(({ text }) => text),
  );
  const wasLost = ({ at, lines: { length } }: (typeof pieces)[number]): boolean =>
    known.slice(at, at + length).every((line) => lost.has(line));
  return applyHunks(texts, pieces.filter(wasLost));
}

/** Whether somebody's difference was taken away by another, and not by `author`'s side or for good. */
function isOthers(line: Line, { author, unstashes }: Writer): boolean {
  const state = inEffect(line.state);
  const earlier = before(state);
  if (!state.by || earlier.onDisk === state.onDisk || line.committed === state) return false;
  if (state.by.isLayout) return false;
  const owner = partyOf(ownerOf(earlier));
  // The person's own lines count too, or they would hide that a deletion beside them is only coming back.
  if (author.undo !== undefined || unstashes || (owner === "person" && author.kind === "person")) return true;
  // What its owner took back is nobody's any more, and another may well write the same.
  return owner !== partyOf(author) && (owner !== partyOf(state.by.author) || owner === "unclaimed");
}

function restore(line: Line, state: State, by: Splice): void {
  // An undo must stay on top for a redo to find, and a fetch from the index for an undo.
  line.state =
    by.author.undo === undefined && !by.owner
      ? state
      : { onDisk: state.onDisk, by, was: line.state, again: state };
}

/** Lines that one owner lost together. */
function blocksOf(lost: Line[]): Line[][] {
  return [...groupBy(lost, ({ state }) => inEffect(state).by).values()].flatMap((lines) => [
    ...groupBy(lines, ({ state }) => partyOf(ownerOf(before(inEffect(state))))).values(),
  ]);
}

function recallInPlace(
  stretch: Line[],
  lost: Line[],
  change: Weaving,
  returned: Set<Splice | undefined>,
): Line[] {
  const earlier = lost.filter((line) => !change.isTouched(line));
  const found = findPairs(stretch.filter(change.isFresh), earlier);
  if (found.length === 0) return stretch;
  const paired = new Set(found.map(([, older]) => older));
  const accepted = new Set<Line>();
  const broken: Line[] = [];
  for (const block of blocksOf(earlier)) {
    const [back, worded] = [block.filter((line) => paired.has(line)), block.filter(hasWords)];
    const share = back.filter(hasWords).length / Math.max(1, worded.length);
    // To take a line of the person's for the agent's is the worse mistake.
    if (back.length < block.length && !(change.author.kind === "person" ? share >= 0.5 : share > 0)) continue;
    for (const line of block) paired.has(line) ? accepted.add(line) : hasWords(line) && broken.push(line);
  }
  const pairs: Pair[] = found.filter(([, older]) => accepted.has(older));
  const joined = joinPairs(stretch, pairs, "disk");
  for (const [fresh, older] of pairs) {
    const splice = recognise(fresh, older);
    restore(older, inEffect(older.state).was as State, splice);
    returned.add(splice);
    // What stands in the place of the block's other lines was made from them.
    if (broken[0]) splice.repeats = { line: broken[0], state: inEffect(broken[0].state) };
  }
  return joined;
}

function recallMoved(lines: Line[], isLost: (line: Line) => boolean, change: Weaving): Line[] {
  const places = groupBy(
    [...lines.keys()].filter((at) => change.isFresh(lines[at] as Line)),
    (at) => lines[at]?.text,
  );
  if (places.size === 0) return lines;
  const onDiskFrom = (start: number, count: number): Line[] => {
    const found: Line[] = [];
    for (let at = start; at < lines.length && found.length < count; at++)
      if (lines[at]?.state.onDisk) found.push(lines[at] as Line);
    return found;
  };
  let standing: Set<string> | undefined;
  for (const block of blocksOf(lines.filter(isLost))) {
    const words = block.filter(hasWords).map(({ text }) => text.replace(/\s/g, ""));
    const copy = (words.join("").length < DISTINCTIVE_LENGTH ? [] : (places.get(block[0]?.text) ?? []))
      .map((at) => onDiskFrom(at, block.length))
      .find((found) => block.every(({ text }, at) => found[at]?.text === text && change.isFresh(found[at])));
    if (copy) move(block, copy, change);
    else if (change.author.kind === "person") moveSingly(block, places, lines, change);
    if (copy || change.author.kind !== "agent" || change.author.undo !== undefined) continue;
    for (const line of block.filter((each) => hasWords(each) && places.has(each.text))) {
      standing ??= new Set(lines.filter((each) => each.inHead).map(({ text }) => text));
      for (const at of standing.has(line.text) ? [] : (places.get(line.text) ?? [])) {
        const fresh = lines[at] as Line;
        if (change.isFresh(fresh)) (fresh.state.by as Splice).repeats = { line, state: inEffect(line.state) };
      }
    }
  }
  return lines;
}

/** Where the person has moved a stretch with another's lines scattered in it, each is known if its text is the only one. */
function moveSingly(
  block: Line[],
  places: Map<string | undefined, number[]>,
  lines: Line[],
  change: Weaving,
): void {
  for (const line of block.filter((each) => change.isTouched(each) && hasWords(each))) {
    const [copy, another] = (places.get(line.text) ?? []).map((at) => lines[at] as Line);
    const isLong = line.text.replace(/\s/g, "").length >= DISTINCTIVE_LENGTH;
    if (copy && !another && isLong && change.isFresh(copy)) move([line], [copy], change);
  }
}

function move(block: Line[], copy: Line[], { author, isTouched }: Weaving): void {
  for (const [at, line] of block.entries()) {
    const [fresh, state] = [copy[at] as Line, inEffect(line.state).was as State];
    const splice = fresh.state.by as Splice;
    splice.born--;
    if (author.kind !== "person" && isTouched(line)) {
      // The step moved them, which its undo takes back.
      const by = { ...newSplice(author), owner: ownerOf(state) };
      fresh.state = { onDisk: true, by, was: MISSING };
    } else {
      restore(fresh, state, splice);
      line.state = MISSING;
    }
  }
}
