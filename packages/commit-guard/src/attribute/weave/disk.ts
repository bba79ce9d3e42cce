import { diffLines } from "@handrail/worktree-merge";
import type { Author } from "../author.js";
import { findLayout, mayHoldLayout } from "../layout/pieces.js";
import { type Content, isText, linesOf, OPAQUE, sameContent } from "./content.js";
import { discardDifferences, type Writing, writeHunks } from "./hunks.js";
import { tieToNeighbours } from "./inside.js";
import { type Line, sameTexts, textsOf } from "./line.js";
import { inLayoutWhenLost } from "./recall.js";
import { FACET_NAMES, FACETS, remember, type Weave } from "./weave.js";
import { findWindow } from "./window.js";

/** The working file has changed. */
export function write(
  weave: Weave,
  content: Content | null,
  author: Author,
  how?: Pick<Writing, "owner" | "unstashes">,
): void {
  if (content) weave.seenAt.set(content.id, Math.max(author.seq, weave.seenAt.get(content.id) ?? 0));
  if (sameContent(weave.onDisk, content)) return;
  const writing = { ...how, author, splices: weave.splices };
  for (const facet of FACET_NAMES) {
    if (sameContent(weave.inHead, content)) discardDifferences(weave[facet], writing);
    else if (facet === "lines" && isText(content)) writeText(weave, content, writing);
    else weave[facet] = replaceAll(weave[facet], FACETS[facet](content), writing);
  }
  remember(weave, content).onDisk = content;
}

/** For a property, or a content without lines, which stands or falls whole. */
function replaceAll(lines: Line[], texts: string[], writing: Writing): Line[] {
  const old = textsOf(lines, "disk");
  return sameTexts(old, texts)
    ? lines
    : writeHunks(lines, [{ start: 0, end: old.length, lines: texts }], writing);
}

function writeText(weave: Weave, content: Content, writing: Writing): void {
  if (writeInWindow(weave, content, writing)) return;
  const { path } = weave;
  const last = linesOf(content);
  for (const texts of [inLayoutWhenLost(path, weave.lines, last, writing), last]) {
    const { lines } = weave;
    const old = textsOf(lines, "disk");
    if (old.length === 0 || old[0]?.startsWith(OPAQUE)) weave.lines = replaceAll(lines, texts, writing);
    else if (!sameTexts(old, texts))
      weave.lines = writeHunks(
        lines,
        tieToNeighbours(path, lines, findLayout(path, old, texts, diffLines(old, texts)), writing.author),
        writing,
      );
  }
}

/** Takes a short cut in a large file, and says whether there was one. Layout can be told only from the top. */
function writeInWindow(weave: Weave, content: Content, writing: Writing): boolean {
  const window = findWindow(weave.lines, weave.onDisk, content, writing.author);
  if (!window || writing.unstashes || writing.author.undo !== undefined) return false;
  const { start, end, texts } = window;
  const lines = weave.lines.slice(start, end);
  const old = textsOf(lines, "disk");
  const hunks = diffLines(old, texts);
  if (hunks.some((hunk) => mayHoldLayout(old, [hunk]))) return false;
  const written = writeHunks(lines, tieToNeighbours(weave.path, lines, hunks, writing.author), writing);
  weave.lines = weave.lines.slice(0, start).concat(written, weave.lines.slice(end));
  return true;
}
