import { diffLines } from "@handrail/worktree-merge";
import { type Content, isText, linesOf } from "./weave/content.js";

/** Whether a file was edited after a killed undo had written it: it is then nearer to what was planned than to what it held. */
export function grewFrom(planned: Content | null, former: Content | null, seen: Content | null): boolean {
  if (!isText(planned) || !isText(seen)) return false;
  const distanceFrom = (content: Content | null): number =>
    diffLines(linesOf(content), linesOf(seen)).reduce(
      (sum, { start, end, lines }) => sum + end - start + lines.length,
      0,
    );
  return distanceFrom(planned) < distanceFrom(former);
}
