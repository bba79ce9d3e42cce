import { diffLines } from "@handrail/worktree-merge";
import { type Author, partyOf } from "../author.js";
import { commonTexts, findCancelling, mapStretches, placeHunks } from "./align.js";
import { findByParty, findBySplice, hasTakenAll } from "./known-lines.js";
import {
  differs,
  flip,
  hasWords,
  inEffect,
  isGone,
  type Line,
  MISSING,
  newSplice,
  sameTexts,
  stretchesOf,
  textsOf,
} from "./line.js";
import { ownerOf } from "./owner.js";
import { findPairs, findReverted, joinPairs } from "./pairs.js";

/** The lines after HEAD has changed, and those of them that differ only because it did. */
interface Moved {
  lines: Line[];
  behind: Set<Line>;
}

/** Lines that left HEAD, and those that took their place. */
type Exchange = Record<"removed" | "added", Line[]>;

/** Changes HEAD's version to `texts`. Each line keeps its state, so that a reset gives it back to its owner. */
export function moveHeadLines(old: Line[], texts: string[], mover: Author): Moved {
  const behind = new Set<Line>();
  if (sameTexts(textsOf(old, "head"), texts)) return { lines: old, behind };
  const taken = findByParty(old, texts);
  if (taken) {
    for (const line of taken) commit(line);
    return { lines: old, behind };
  }
  const { lines, exchanges } = moveKnownLines(old, texts) ?? moveByDiff(old, texts, mover);
  const drafts = mover.kind === "agent" ? newSplice(mover) : undefined;
  for (const { removed, added } of exchanges) {
    // Where HEAD now has other lines than the disk, it has not taken the removal: it has changed the same lines.
    const isTaken = drafts !== undefined || ![...added, ...removed].some(differs);
    for (const [index, line] of [...removed, ...added].entries()) {
      if (differs(line)) behind.add(line);
      else if (line.inHead ? index >= removed.length : isTaken) line.committed = inEffect(line.state);
      if (drafts && differs(line) && !line.state.by)
        line.state = { ...line.state, by: drafts, was: line.state };
    }
  }
  return { lines, behind };
}

function moveKnownLines(
  lines: Line[],
  texts: string[],
): { lines: Line[]; exchanges: Exchange[] } | undefined {
  const moved = findBySplice(lines, texts);
  if (!moved) return undefined;
  for (const line of moved) line.inHead = !line.inHead;
  return {
    lines,
    exchanges: [
      { removed: moved.filter(({ inHead }) => !inHead), added: moved.filter(({ inHead }) => inHead) },
    ],
  };
}

function moveByDiff(lines: Line[], texts: string[], mover: Author): { lines: Line[]; exchanges: Exchange[] } {
  if (hasTakenAll(lines, texts)) lines.filter(differs).forEach(commit);
  const hunks: Exchange[] = [];
  const [fresh, dropped] = [new Set<Line>(), new Set<Line>()];
  let result = placeHunks(lines, "head", diffLines(textsOf(lines, "head"), texts), (hunk, removed) => {
    const added = hunk.lines.map((text) => ({ text, inHead: true, state: MISSING }));
    for (const line of added) fresh.add(line);
    for (const line of removed) dropped.add(Object.assign(line, { inHead: false }));
    hunks.push({ removed, added });
    return added;
  });
  const isCommon = commonTexts(result);
  const turnedOut = new Map<Line, Line>();
  for (const isCandidate of [differs, isGone]) {
    result = mapStretches(result, (stretch) => {
      const added = stretch.filter((line) => fresh.has(line));
      const older = stretch.filter((line) => !line.inHead && !dropped.has(line) && isCandidate(line));
      const isOwn =
        isCandidate === differs && older.every(({ state }) => partyOf(ownerOf(state)) === partyOf(mover));
      const pairs = isOwn ? findPairs(added, older) : findReverted(added, older, isCommon);
      const joined = joinPairs(stretch, pairs, "head");
      for (const [line, found] of pairs) turnedOut.set(line, Object.assign(found, { inHead: true }));
      return joined;
    });
  }
  for (const span of findCancelling(result, (line) => fresh.has(line) || dropped.has(line)))
    span.forEach(commit);
  const exchanges = hunks.map(({ removed, added }) => ({
    removed,
    added: added.map((line) => turnedOut.get(line) ?? line),
  }));
  return { lines: result, exchanges };
}

function commit(line: Line): void {
  line.inHead = line.state.onDisk;
  line.committed = inEffect(line.state);
}

/**
 * Lets the working file follow HEAD, by nobody's hand, wherever `texts` show that it did. Elsewhere it stayed behind,
 * as after `git reset`.
 */
export function followHead({ lines, behind }: Moved, texts: string[], nobody: Author): void {
  const wanted = new Set(lines.filter((line) => line.state.onDisk !== behind.has(line)));
  const [stayed, followed] = [lines.filter(({ state }) => state.onDisk), [...wanted]].map((version) =>
    keptIn(version, texts),
  ) as [Set<Line>, Set<Line>];
  for (const { start, end } of stretchesOf(lines)) {
    const moved = lines.slice(start, end).filter((line) => behind.has(line));
    const telling = moved.some(hasWords) ? moved.filter(hasWords) : moved;
    const [old, fresh] = [telling.filter(({ inHead }) => !inHead), telling.filter(({ inHead }) => inHead)];
    const shareOf = (some: Line[], kept: Set<Line>): number => some.filter((line) => kept.has(line)).length;
    const [left, came] = [shareOf(old, stayed), shareOf(fresh, followed)];
    if (came === 0 && (left > 0 || old.length === 0)) continue;
    if (left > came) continue;
    const splice = newSplice(nobody);
    for (const line of moved) {
      if (isComingBack(line)) line.state = line.state.was ?? MISSING;
      else flip(line, splice);
      line.committed = inEffect(line.state);
    }
  }
}

/** On the way back to a branch, or out of the stash and into a commit, a line is again what it was. */
function isComingBack({ state: { by, was }, committed }: Line): boolean {
  if (by?.author.kind === "nobody") return true;
  const wasDiscarded = by !== undefined && !by.isLayout && by.author.undo === undefined;
  return wasDiscarded && !committed && was?.onDisk === true && was.by !== undefined;
}

/** Those of a version's lines that `texts` still have. */
function keptIn(version: Line[], texts: string[]): Set<Line> {
  const kept = new Set(version);
  const hunks = diffLines(
    version.map(({ text }) => text),
    texts,
  );
  for (const { start, end } of hunks) for (const line of version.slice(start, end)) kept.delete(line);
  return kept;
}
