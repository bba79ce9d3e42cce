import type { Hunk } from "@handrail/worktree-merge";
import { type Author, partyOf } from "../author.js";
import { commonTexts, findCancelling, mapRuns, placeHunks } from "./align.js";
import { differs, flip, inEffect, type Line, MISSING, newSplice, runsOf, type Splice } from "./line.js";
import { ownerOf } from "./owner.js";
import { recall } from "./recall.js";
import { findPairs, findReverted, joinPairs } from "./reverted.js";

/** One change of the working file, while it is being woven in. */
export interface Writing {
  author: Author;
  /** Whose the new lines are, if not the author's. */
  owner?: Author;
  /** It applies a stash, so that even the author's own lines are only coming back. */
  unstashes?: boolean;
  /** All of the file's splices, in order. New ones are added. */
  splices: Splice[];
}

/** The lines after a change of the working file, each with how it came to be there or to go. */
export function writeHunks(
  lines: Line[],
  hunks: (Hunk & { isLayout?: boolean })[],
  writing: Writing,
): Line[] {
  const { author } = writing;
  const own = new Set<Splice | undefined>();
  let result = placeHunks(lines, "disk", hunks, ({ lines: texts, isLayout }, removed) => {
    const splice = { ...startSplice(writing), isLayout, born: texts.length };
    writing.splices.push(splice);
    own.add(splice);
    for (const line of removed) {
      const earlier = inEffect(line.state).by;
      flip(line, splice);
      if (earlier?.isLayout && !isLayout && texts.length > 0)
        earlier.replacedBy = { line, state: line.state };
    }
    const state = { onDisk: true, by: splice, was: MISSING };
    return texts.map((text) => ({ text, inHead: false, state }));
  });
  const isTouched = (line: Line): boolean => own.has(line.state.by);
  const isFresh = (line: Line): boolean => isTouched(line) && line.state.was === MISSING && !line.inHead;

  const isCommon = commonTexts(result);
  result = mapRuns(result, (run) => {
    const fresh = run.filter(isFresh);
    const removed = run.filter((line) => line.inHead && !isTouched(line));
    if (fresh.length === 0 || removed.length === 0) return run;
    const isOwn = removed.every((line) => isSameHand(ownerOf(line.state), author));
    const pairs = isOwn ? findPairs(fresh, removed) : findReverted(fresh, removed, isCommon);
    const joined = joinPairs(run, pairs, "disk");
    for (const [{ state }, older] of pairs) putBack(older, state.by as Splice);
    return joined;
  });
  for (const span of findCancelling(result, isTouched)) {
    const splice = span.find(isTouched)?.state.by ?? (writing.splices.at(-1) as Splice);
    for (const line of span) {
      if (isFresh(line)) (line.state.by as Splice).born--;
      if (isTouched(line)) line.state = line.state.was ?? MISSING;
      else flip(line, splice);
    }
  }
  return recall(result, { ...writing, isTouched, isFresh });
}

/** The working file is as HEAD has it again, so that no diff is needed, which could only cut the lines differently. */
export function discardDifferences(lines: Line[], writing: Writing): void {
  for (const { start, end } of runsOf(lines)) {
    const splice = startSplice(writing);
    writing.splices.push(splice);
    for (const line of lines.slice(start, end).filter(differs)) flip(line, splice);
  }
}

function startSplice({ author, owner }: Writing): Splice {
  return { ...newSplice(author), owner };
}

function putBack(line: Line, splice: Splice): void {
  line.state = { onDisk: true, by: splice, was: line.state };
  splice.born--;
  splice.restored++;
}

function isSameHand(a: Author, b: Author): boolean {
  return partyOf(a) === partyOf(b) && a.claims[0]?.turn === b.claims[0]?.turn;
}
