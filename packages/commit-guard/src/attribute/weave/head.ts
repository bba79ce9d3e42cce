import { diffLines } from "@handrail/worktree-merge";
import type { Author } from "../author.js";
import { findLayoutAlone, place } from "../layout/pieces.js";
import { applyHunks } from "./align.js";
import { type Content, isText, linesOf, sameContent } from "./content.js";
import { followHead, moveHeadLines } from "./head-lines.js";
import { writeHunks } from "./hunks.js";
import { type Line, textsOf } from "./line.js";
import { layBack } from "./variants.js";
import { FACET_NAMES, FACETS, refresh, remember, type Weave } from "./weave.js";

/** HEAD has changed. If the working file is about to become `next`, what that owes to the move is nobody's. */
export function moveHead(weave: Weave, content: Content | null, mover: Author, next?: Content | null): void {
  if (sameContent(weave.inHead, content)) return;
  const follows = next !== undefined && !sameContent(weave.onDisk, next);
  const laidOut = layOutAsCommitted(weave, content, mover);
  for (const facet of FACET_NAMES) {
    const inHead = FACETS[facet](content);
    const moved = moveHeadLines(weave[facet], inHead, mover);
    weave[facet] = moved.lines;
    if (!follows || moved.behind.size === 0) continue;
    // A line has followed HEAD even if a formatter has been over it since.
    const onDisk = FACETS[facet](next);
    const layout = facet === "lines" ? findLayoutAlone(weave.path, onDisk, inHead) : [];
    followHead(moved, applyHunks(onDisk, layout), { ...mover, kind: "nobody", claims: [] });
  }
  remember(weave, content).inHead = content;
  if (follows) refresh(weave);
  else for (const line of laidOut) layBack(weave, line, mover);
}

/** A formatter may have run on the way into a commit, unseen. Plays that, and gives the lines that it laid out. */
function layOutAsCommitted(weave: Weave, content: Content | null, author: Author): Line[] {
  const { path, lines, onDisk, splices } = weave;
  const hasStory = ({ state }: Line): boolean => state.by !== undefined;
  if (!isText(content) || !isText(onDisk) || content.id === onDisk.id || !lines.some(hasStory)) return [];
  const [texts, present] = [linesOf(content), lines.filter(({ state }) => state.onDisk)];
  const found = findLayoutAlone(path, textsOf(lines, "disk"), texts).filter(({ start, end }) =>
    present.slice(start, end).some(hasStory),
  );
  if (found.length === 0) return [];
  const isNew = texts.map(() => false);
  for (const hunk of place(diffLines(textsOf(lines, "head"), texts)))
    isNew.fill(true, hunk.at, hunk.at + hunk.lines.length);
  const pieces = found.filter((piece) => isNew.slice(piece.at, piece.at + piece.lines.length).includes(true));
  weave.lines = writeHunks(lines, pieces, { author, splices });
  return pieces.flatMap(({ start, end }) => present.slice(start, end));
}
