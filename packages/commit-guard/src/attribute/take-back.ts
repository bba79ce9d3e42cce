import { within } from "../checkout/paths.js";
import type { Reverted } from "../log/entry.js";
import type { Author } from "./author.js";
import { type Clash, describe, groupsOf } from "./clash.js";
import { reachOf } from "./select.js";
import { before, inEffect, type Line, newSplice, type Splice, type State } from "./weave/line.js";
import { ownerOf } from "./weave/owner.js";
import { allLines, compose, FACET_NAMES, refresh, type Weave } from "./weave/weave.js";

/** What to undo or redo. There is an author for each turn. */
export type Order = Pick<Reverted, "selection" | "include" | "undos"> & { authors: Author[] };

/** What taking back came to in one file. */
interface TakenBack {
  clashes: Clash[];
  /** Those whose changes were taken back. */
  undone: Set<Author>;
  /** Some of the changes are no longer on disk, by another's hand. */
  isOvertaken: boolean;
}

/** The state from before the chosen changes, and those states of theirs that lie on top of it. */
interface Way {
  target: State;
  passed: State[];
}

/** Gives each line the state that it had before the order's turns, one turn after another. Lines that conflict stay. */
export function takeBack(
  weave: Weave,
  paths: string[],
  { selection, include, undos, authors }: Order,
): TakenBack {
  const result: TakenBack = { clashes: [], undone: new Set(), isOvertaken: false };
  const isInReach = reachOf(weave, selection);
  const isIncluded = paths.some(within(include));
  for (const author of authors) {
    const turn = author.claims[0]?.turn;
    const isChosen = ({ kind, claims, undo }: Author): boolean => {
      if (undos) return undo !== undefined && undos.includes(undo) && claims[0]?.turn === turn;
      if (kind === "unclaimed")
        return isIncluded && claims.some(({ agent }) => agent === author.claims[0]?.agent);
      return undo === undefined && claims.some((claim) => claim.turn === turn);
    };
    takeBackTurn(weave, { author, isChosen, isInReach }, result);
  }
  refresh(weave);
  return result;
}

function takeBackTurn(
  weave: Weave,
  {
    author,
    isChosen,
    isInReach,
  }: { author: Author; isChosen(author: Author): boolean; isInReach(line: Line): boolean },
  result: TakenBack,
): void {
  const wayOf = wayFinder(isChosen);
  const ways = new Map<Line, Way>();
  const buried = new Map<Line, Way>();
  for (const line of allLines(weave)) {
    if (!line.state.by || !isInReach(line)) continue;
    const [way, top] = [wayOf(line.state), inEffect(line.state)];
    const below = !way && top.was && wayOf(top.was);
    if (way) ways.set(line, way);
    else if (below && below.target.onDisk !== top.was?.onDisk) buried.set(line, below);
  }
  result.isOvertaken ||= buried.size > 0;
  const clashes = findClashes(weave, ways, buried, isChosen);
  for (const { lines = [...ways.keys()] } of clashes) for (const line of lines) ways.delete(line);
  const isOnDisk = (line: Line): boolean => (ways.get(line)?.target ?? line.state).onDisk;
  if (ways.size > 0 && compose(weave, isOnDisk) === undefined) {
    // Somebody has written in a file that would go, so only the turn's lines can.
    const stays = weave.kind.some((line) => line.state.onDisk && !isOnDisk(line));
    const theirs = weave.lines.filter((line) => line.state.onDisk && !ways.has(line)).map(({ text }) => text);
    if (clashes.length === 0) clashes.push({ kind: "file", ours: [], theirs: stays ? theirs : [] });
    for (const facet of FACET_NAMES)
      for (const line of facet === "lines" ? [] : weave[facet]) ways.delete(line);
    if (compose(weave, isOnDisk) === undefined) ways.clear();
  }
  result.clashes.push(...clashes);

  const [splice, reversals] = [newSplice(author), findReversals(ways)];
  for (const [line, { target, passed }] of ways) {
    const isReversal = reversals.has(line);
    line.state = { onDisk: target.onDisk, by: splice, was: line.state, again: target, isReversal };
    for (const { by } of passed) if (by) result.undone.add(by.author);
  }
}

/**
 * The lines that go against a commit, so that their new differences are the undo's own. A committed line and the
 * uncommitted one that it had replaced share an owner, or the next commit would drop the one without adding the other.
 */
function findReversals(ways: Map<Line, Way>): Set<Line> {
  const differing = [...ways].filter(([line, { target }]) => target.onDisk !== line.inHead);
  const isCommitted = ([line, { passed }]: [Line, Way]): boolean =>
    passed.some((state) => inEffect(state) === line.committed);
  const reversals = new Set(differing.filter(isCommitted).map(([line]) => line));
  const splicesOf = (way: Way): (Splice | undefined)[] => way.passed.map((state) => inEffect(state).by);
  const reversed = new Set(differing.filter(isCommitted).flatMap(([, way]) => splicesOf(way)));
  const persons = new Set<Splice | undefined>();
  for (const [line, way] of differing) {
    const splice = splicesOf(way).at(-1);
    if (reversals.has(line) || !way.target.onDisk || !reversed.has(splice)) continue;
    if (splicesOf(way).every((each) => each?.isLayout)) reversals.add(line);
    else if (ownerOf(way.target).kind !== "agent") persons.add(splice);
  }
  for (const [line, way] of differing) if (persons.has(splicesOf(way).at(-1))) reversals.delete(line);
  return reversals;
}

function wayFinder(isChosen: (author: Author) => boolean): (state: State) => Way | undefined {
  const answers = new Map<Splice, boolean>();
  // A later change of layout goes with the lines that it laid out.
  const goes = (splice: Splice): boolean => {
    const answer =
      answers.get(splice) ??
      (isChosen(splice.author) ||
        (splice.isLayout === true &&
          splice.removed.some(({ state }) => state.was && wayOf(state.was)?.target.onDisk === false)));
    answers.set(splice, answer);
    return answer;
  };
  const wayOf = (top: State): Way | undefined => {
    let way: Way | undefined;
    for (let state: State | undefined = top; state?.by; ) {
      if (state.was && goes(state.by)) {
        way ??= { target: state.was, passed: [] };
        way.passed.push(state);
        state = way.target = state.was;
      } else state = state.again;
    }
    return way;
  };
  return wayOf;
}

function findClashes(
  weave: Weave,
  ways: Map<Line, Way>,
  buried: Map<Line, Way>,
  isChosen: (author: Author) => boolean,
): Clash[] {
  if (buried.size === 0) return [];
  const [revives, keeps] = [new Set<Splice | undefined>(), new Set<Splice | undefined>()];
  for (const [{ state }, { target, passed }] of ways)
    if (target.onDisk !== state.onDisk) (target.onDisk ? revives : keeps).add(passed.at(-1)?.by);
  const contested = new Set<Line>();
  for (const [line, { passed }] of buried) {
    const [later, own] = [inEffect(line.state).by, passed.at(-1)?.by];
    if (line.state.onDisk || !later || later.restored > 0 || line.text.trim() === "") continue;
    // To bring back what a line replaced, where somebody has since deleted that line, would revert their deletion.
    if (later.born > 0 || (revives.has(own) && !keeps.has(own))) contested.add(line);
  }
  const remaker = weave.kind.find((line) => buried.has(line) && line.state.onDisk)?.state.by?.author;
  const isRemade =
    remaker && ways.size > 0 && weave.splices.some(({ author, born }) => author === remaker && born > 0);
  const isProperty = [...weave.kind, ...weave.name].some((line) => contested.has(line));
  if (isRemade || isProperty || (contested.size > 0 && !weave.onDisk?.bytes))
    return [{ kind: "file", ours: [], theirs: [] }];
  const overwriters = new Set([...contested].map(({ state }) => inEffect(state).by));
  for (const line of weave.lines) {
    const state = inEffect(line.state);
    if (overwriters.has(state.onDisk ? state.by : before(state).by) && !ways.has(line)) contested.add(line);
  }
  return groupsOf(weave.lines, contested).map((lines) => describe(lines, isChosen));
}
