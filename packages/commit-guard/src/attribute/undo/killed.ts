import { diffLines } from "@handrail/worktree-merge";
import { wordsOf } from "../layout/gist.js";
import { type Content, isText, linesOf } from "../weave/content.js";

/**
 * Whether a file was edited after a killed undo had written it: it is then nearer to what was planned than to what it
 * held. Words count before lines, since the edit may have been a formatter's.
 */
export function grewFrom(
  path: string,
  planned: Content | null,
  former: Content | null,
  seen: Content | null,
): boolean {
  if (!isText(planned) || !isText(seen)) return false;
  const lead = (split: (content: Content | null) => string[]): number =>
    distance(split(former), split(seen)) - distance(split(planned), split(seen));
  return (lead((content) => wordsOf(path, linesOf(content))) || lead(linesOf)) > 0;
}

function distance(from: string[], to: string[]): number {
  return diffLines(from, to).reduce((sum, { start, end, lines }) => sum + end - start + lines.length, 0);
}
