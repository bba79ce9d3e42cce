import { groupBy } from "../checkout/files.js";
import { findLayoutAlone } from "./layout/pieces.js";
import { differs, inEffect, type Line, stretchesOf, textsOf } from "./weave/line.js";
import type { Weave } from "./weave/weave.js";

/**
 * The lines of each committed text that is only laid out anew, and of which just some are taken. Whatever story led
 * there, a commit of those would drop the text or double it.
 */
export function findHalfLayouts({ path, lines }: Weave, taken: Set<Line>): Line[] {
  const isMixed = (some: Line[]): boolean =>
    some.some((line) => taken.has(line)) && some.some((line) => differs(line) && !taken.has(line));
  return stretchesOf(lines).flatMap(({ start, end }) => {
    const stretch = lines.slice(start, end);
    if (!isMixed(stretch)) return [];
    const splices = groupBy(
      stretch.filter((line) => taken.has(line)),
      ({ state }) => inEffect(state).by,
    );
    // One line of a larger change may well resemble a deleted one by chance.
    const holdsWholeSplices = (group: Line[]): boolean =>
      group.every(
        (line) =>
          !taken.has(line) || splices.get(inEffect(line.state).by)?.every((each) => group.includes(each)),
      );
    return layoutGroupsIn(path, stretch)
      .filter((group) => isMixed(group) && holdsWholeSplices(group))
      .flat();
  });
}

/** Each text that HEAD and the disk have in different layouts, as its lines in both. */
function layoutGroupsIn(path: string, lines: Line[]): Line[][] {
  const [old, fresh] = [lines.filter(({ inHead }) => inHead), lines.filter(({ state }) => state.onDisk)];
  return findLayoutAlone(path, textsOf(old, "head"), textsOf(fresh, "disk")).map((piece) => [
    ...old.slice(piece.start, piece.end),
    ...fresh.slice(piece.at, piece.at + piece.lines.length),
  ]);
}
