import { diffLines } from "@handrail/worktree-merge";
import { type Author, partyOf } from "../author.js";
import { commonTexts, findCancelling, mapRuns, placeHunks } from "./align.js";
import {
  differs,
  flip,
  hasWords,
  inEffect,
  isGone,
  type Line,
  MISSING,
  newSplice,
  runsOf,
  sameTexts,
  textsOf,
} from "./line.js";
import { ownerOf } from "./owner.js";
import { findPairs, findReverted, joinPairs } from "./reverted.js";

/** The lines after HEAD has changed, and those of them that differ only because it did. */
interface Moved {
  lines: Line[];
  behind: Set<Line>;
}

/** Changes HEAD's version to `texts`. Each line keeps its state, so that a reset gives it back to its owner. */
export function moveHeadLines(lines: Line[], texts: string[], mover: Author): Moved {
  const behind = new Set<Line>();
  const old = textsOf(lines, "head");
  if (sameTexts(old, texts)) return { lines, behind };
  const taken = findExactly(lines, texts);
  if (taken) {
    for (const line of taken) commit(line);
    return { lines, behind };
  }
  const hunks: { removed: Line[]; added: Line[] }[] = [];
  const [fresh, dropped] = [new Set<Line>(), new Set<Line>()];
  let result = placeHunks(lines, "head", diffLines(old, texts), (hunk, removed) => {
    const added = hunk.lines.map((text) => ({ text, inHead: true, state: MISSING }));
    for (const line of added) fresh.add(line);
    for (const line of removed) dropped.add(Object.assign(line, { inHead: false }));
    hunks.push({ removed, added });
    return added;
  });
  const isCommon = commonTexts(result);
  const turnedOut = new Map<Line, Line>();
  for (const isCandidate of [differs, isGone]) {
    result = mapRuns(result, (run) => {
      const added = run.filter((line) => fresh.has(line));
      const older = run.filter((line) => !line.inHead && !dropped.has(line) && isCandidate(line));
      const isOwn =
        isCandidate === differs && older.every(({ state }) => partyOf(ownerOf(state)) === partyOf(mover));
      const pairs = isOwn ? findPairs(added, older) : findReverted(added, older, isCommon);
      const joined = joinPairs(run, pairs, "head");
      for (const [line, found] of pairs) turnedOut.set(line, Object.assign(found, { inHead: true }));
      return joined;
    });
  }
  for (const span of findCancelling(result, (line) => fresh.has(line) || dropped.has(line)))
    span.forEach(commit);

  const drafts = mover.kind === "agent" ? newSplice(mover) : undefined;
  for (const hunk of hunks) {
    const added = hunk.added.map((line) => turnedOut.get(line) ?? line);
    // Where HEAD now has other lines than the disk, it has not taken the removal: it has changed the same lines.
    const isTaken = drafts !== undefined || !added.some(differs);
    for (const line of [...hunk.removed, ...added]) {
      if (differs(line)) behind.add(line);
      else if (line.inHead ? !dropped.has(line) : isTaken) line.committed = inEffect(line.state);
      if (drafts && differs(line) && !line.state.by)
        line.state = { ...line.state, by: drafts, was: line.state };
    }
  }
  return { lines: result, behind };
}

function commit(line: Line): void {
  line.inHead = line.state.onDisk;
  line.committed = inEffect(line.state);
}

/** When a commit takes everything, or exactly one side's lines, a diff could only cut those differently. */
function findExactly(lines: Line[], texts: string[]): Line[] | undefined {
  const differing = lines.filter(differs);
  const parties = differing.map(({ state }) => partyOf(ownerOf(state)));
  const choices = [...new Set(parties)].map((party) => differing.filter((_, at) => parties[at] === party));
  return [differing, ...(choices.length > 1 ? choices : [])].find((choice) => {
    const chosen = new Set(choice);
    const kept = lines.filter((line) => line.inHead !== chosen.has(line));
    return kept.length === texts.length && kept.every(({ text }, at) => text === texts[at]);
  });
}

/**
 * Lets the working file follow HEAD, by nobody's hand, wherever `texts` show that it did. Elsewhere it stayed behind,
 * as after `git reset`.
 */
export function followHead({ lines, behind }: Moved, texts: string[], nobody: Author): void {
  if (behind.size === 0) return;
  const wanted = new Set(lines.filter((line) => line.state.onDisk !== behind.has(line)));
  const [stayed, followed] = [lines.filter(({ state }) => state.onDisk), [...wanted]].map((version) =>
    keptIn(version, texts),
  ) as [Set<Line>, Set<Line>];
  for (const { start, end } of runsOf(lines)) {
    const moved = lines.slice(start, end).filter((line) => behind.has(line));
    const telling = moved.some(hasWords) ? moved.filter(hasWords) : moved;
    const [old, fresh] = [telling.filter(({ inHead }) => !inHead), telling.filter(({ inHead }) => inHead)];
    const shareOf = (some: Line[], kept: Set<Line>): number => some.filter((line) => kept.has(line)).length;
    const [left, came] = [shareOf(old, stayed), shareOf(fresh, followed)];
    if (came === 0 && (left > 0 || old.length === 0)) continue;
    if (left > came) continue;
    const splice = newSplice(nobody);
    for (const line of moved) {
      // On the way back to a branch, its lines are again what they were.
      if (line.state.by?.author.kind === "nobody") line.state = line.state.was ?? MISSING;
      else flip(line, splice);
      line.committed = inEffect(line.state);
    }
  }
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
