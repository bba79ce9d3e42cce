import type { Author } from "../attribute/author.js";
import type { Clash } from "../attribute/clash.js";
import { ownersOf, type Part, reachOf, selectedParts, stepsOf } from "../attribute/select.js";
import { separate } from "../attribute/separate.js";
import { type Content, sameContent } from "../attribute/weave/content.js";
import {
  before,
  differs,
  inEffect,
  isGone,
  isOn,
  type Line,
  runsOf,
  type Side,
} from "../attribute/weave/line.js";
import { ownerOf } from "../attribute/weave/owner.js";
import { allLines, compose, takeStaged, type Weave } from "../attribute/weave/weave.js";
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
  return compose(weave, isChosen, isOpen);
}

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
  const isSelected = ownersOf(selection);
  const [known, committed] = [
    new Set(allLines(weave)),
    new Set(allLines(weave).filter(({ inHead }) => inHead)),
  ];
  const alreadyStaged = takeStaged(weave, staged.content);
  const isDraft = (line: Line): boolean => {
    if (!differs(line) || line.inHead === committed.has(line)) return false;
    if (!known.has(line) || line.state.onDisk) return staged.isAgents;
    return [line.state, before(inEffect(line.state))].every((state) => isSelected(ownerOf(state)));
  };
  const changed = new Set(allLines(weave).filter((line) => taken.has(line) || isDraft(line)));
  const isDisplaced = runsOf(weave.lines).some(({ start, end }) => {
    const run = weave.lines.slice(start, end);
    const isOnlyStaged = (line: Line): boolean => line.inHead && !committed.has(line) && !changed.has(line);
    return (
      run.some(isOnlyStaged) &&
      run.some((line) => taken.has(line) && isGone(line) && !alreadyStaged.has(line))
    );
  });
  return isDisplaced ? undefined : withLines(weave, changed);
}
