import type { Author } from "../attribute/author.js";
import type { Clash } from "../attribute/clash.js";
import { ownersOf, type Part, reachOf, selectedParts, stepsOf } from "../attribute/select.js";
import { separate } from "../attribute/separate.js";
import { neighboursIn, withCommas } from "../attribute/weave/commas.js";
import type { Content } from "../attribute/weave/content.js";
import { differs, isOn, type Line, type Side } from "../attribute/weave/line.js";
import { ownerOf } from "../attribute/weave/owner.js";
import { allLines, compose, type Weave } from "../attribute/weave/weave.js";
import type { Chosen } from "../log/entry.js";

/** What a commit takes of one file. Null stands for no file. */
export interface Share {
  head: Content | null;
  commit: Content | null;
  taken: Set<Line>;
  parts: Part[];
  clashes: Clash[];
  /** The owners of the lines that it takes. */
  owners: Author[];
  /** Whether the file has changes of unknown ownership from the selection's steps. */
  isUnclaimed: boolean;
}

/** HEAD's file with the selected differences that conflict with nothing, and no others. */
export function planShare(weave: Weave, selection: Chosen): Share {
  const { taken, clashes } = separate(weave, ownersOf(selection));
  const [isOfSteps, isInReach] = [stepsOf(selection), reachOf(weave, selection)];
  for (const line of taken) if (!isInReach(line)) taken.delete(line);
  const differing = allLines(weave).filter(differs);
  const isAll = taken.size === differing.length;
  let commit = taken.size === 0 ? weave.inHead : isAll ? weave.onDisk : withLines(weave, taken);
  if (commit === undefined) {
    clashes.splice(0, clashes.length, { kind: "file", ours: [], theirs: [] });
    taken.clear();
    commit = weave.inHead;
  }
  return {
    head: weave.inHead,
    commit,
    taken,
    parts: selectedParts(weave, selection).flatMap(({ id, lines }) => {
      const free = lines.filter((line) => taken.has(line));
      return free.length > 0 ? { id, lines: free } : [];
    }),
    clashes: clashes.filter(({ lines }) => !selection.hunks || lines?.some(isInReach)),
    owners: [...new Set([...taken].map(({ state }) => ownerOf(state)))],
    isUnclaimed: differing.some(
      ({ state }) => ownerOf(state).kind === "unclaimed" && isOfSteps(ownerOf(state)),
    ),
  };
}

/** HEAD's file with these differences. A missing final newline belongs to the line that lacks it. */
export function withLines(weave: Weave, taken: Set<Line>): Content | null | undefined {
  const isChosen = (line: Line): boolean => (taken.has(line) ? line.state.onDisk : line.inHead);
  const last = weave.lines.findLast(isChosen);
  const lacksEnding = (side: Side): boolean =>
    weave.lines.findLast((line) => isOn(side, line)) === last &&
    weave.openEnd.some((line) => isOn(side, line));
  const isOpen = last?.inHead
    ? weave.openEnd.some(isChosen) && (lacksEnding("head") || lacksEnding("disk"))
    : lacksEnding("disk");
  return compose(weave, isChosen, {
    isOpen,
    textsOf: (chosen) => withCommas(weave.path, chosen, neighboursIn(weave.lines)),
  });
}
