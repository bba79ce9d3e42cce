import { ownersOf } from "../attribute/select.js";
import { type Content, sameContent } from "../attribute/weave/content.js";
import {
  before,
  birthOf,
  differs,
  inEffect,
  isGone,
  type Line,
  type State,
  stretchesOf,
} from "../attribute/weave/line.js";
import { ownerOf } from "../attribute/weave/owner.js";
import { takeStaged } from "../attribute/weave/past.js";
import { isLaidOut, presentFormOf, variantsOf } from "../attribute/weave/variants.js";
import { allLines, type Weave } from "../attribute/weave/weave.js";
import type { Chosen } from "../log/entry.js";
import { type Share, withLines } from "./commit.js";

/**
 * What the index must hold after the commit: what it holds now, with the commit's lines and without the agent's
 * drafts of them. `undefined` if other text is staged in their place. It uses the weave up.
 */
export function planStaged(
  weave: Weave,
  { head, commit, taken }: Share,
  staged: { content: Content | null; isAgents: boolean },
  selection: Chosen,
): Content | null | undefined {
  if (sameContent(staged.content, head) || sameContent(staged.content, commit)) return commit;
  // A file that is missing from the index, though in HEAD, is a staged removal. It stays one.
  if (!staged.content) return null;
  // Owners depend on what HEAD has, so they are asked for before the index takes its place.
  const known = new Set(allLines(weave));
  const committed = new Set([...known].filter(({ inHead }) => inHead));
  const drafts = new Set([...known].filter((line) => isDraftOf(selection, line, taken)));
  const alreadyStaged = takeStaged(weave, staged.content);

  const isOutdated = (line: Line): boolean => {
    if (!differs(line) || line.inHead === committed.has(line)) return false;
    if (isLaidOut(line) && presentFormOf(line).every((each) => each.state.onDisk && taken.has(each)))
      return true;
    return !known.has(line) || line.state.onDisk ? staged.isAgents : drafts.has(line);
  };
  const changed = new Set(allLines(weave).filter((line) => taken.has(line) || isOutdated(line)));
  const isOnlyStaged = (line: Line): boolean =>
    line.inHead && !line.state.onDisk && !committed.has(line) && !changed.has(line) && !isInsertion(line);
  const isStagedAway = (line: Line): boolean =>
    taken.has(line) &&
    isGone(line) &&
    !alreadyStaged.has(line) &&
    !variantsOf(line).some((each) => each.inHead && changed.has(each));
  const isDisplaced = stretchesOf(weave.lines)
    .map(({ start, end }) => weave.lines.slice(start, end))
    .some((stretch) => stretch.some(isOnlyStaged) && stretch.some(isStagedAway));
  return isDisplaced ? undefined : withLines(weave, changed);
}

/** Whether the selection wrote a line, and has since replaced or removed it. */
function isDraftOf(selection: Chosen, line: Line, taken: Set<Line>): boolean {
  const isOwn = (state: State): boolean => ownersOf(selection)(ownerOf(state));
  return (
    isGone(line) &&
    isOwn(before(inEffect(line.state))) &&
    presentFormOf(line).every((each) => (each.state.onDisk ? taken.has(each) : isOwn(each.state)))
  );
}

/** Whether a line is known to have been written in the place of no other. */
function isInsertion(line: Line): boolean {
  return variantsOf(line).some((each) => birthOf(each)?.by?.removed.length === 0);
}
