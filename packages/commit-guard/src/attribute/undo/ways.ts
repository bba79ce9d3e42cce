import { type Author, isStep } from "../author.js";
import { inEffect, type Line, type State } from "../weave/line.js";
import { authorOfLayout, isLaidOut, onePieceTest, presentFormOf } from "../weave/variants.js";
import type { Weave } from "../weave/weave.js";

/** The changes that one turn's undo or redo takes back. */
export interface Choice {
  isChosen(author: Author): boolean;
  isRedo: boolean;
}

/** A line's state from before the chosen changes, and those states of theirs that lie on top of it. */
export interface Way {
  target: State;
  passed: State[];
}

/** The lines that can go back, and those that cannot. */
export interface Ways {
  open: Map<Line, Way>;
  /** Another hand has since removed them, or put them back. */
  buried: Map<Line, Way>;
  /** They are one text in a later layout, in which another hand has removed or added a line. */
  torn: Set<Line>;
}

/** Finds each line's way back. A change of layout, by anyone, is never in the way. */
export function findWays(weave: Weave, lines: Line[], choice: Choice): Ways {
  const ways: Ways = { open: new Map(), buried: new Map(), torn: new Set() };
  for (const line of lines) {
    const way = wayFrom(choice.isRedo ? beforeRoundTrips(line.state) : line.state, choice);
    const { was } = inEffect(line.state);
    const below = !way && was && !isLaidOut(line) && wayFrom(was, choice);
    if (way && !(isLaidOut(line) && way.target.onDisk)) ways.open.set(line, way);
    else if (below && below.target.onDisk !== was.onDisk) ways.buried.set(line, below);
  }
  const isInOnePiece = onePieceTest(weave.lines, (line) => line.state.onDisk && !ways.open.has(line));
  for (const line of lines.filter(isLaidOut))
    if (ways.open.has(line) || hasChosenLayout(line, choice)) checkPresentForm(line, ways, isInOnePiece);
  return ways;
}

/** Whether it is a chosen change that has laid a line out. */
export function hasChosenLayout(line: Line, { isChosen }: Choice): boolean {
  const { by } = line.state;
  return by !== undefined && isLaidOut(line) && (isChosen(by.author) || isChosen(authorOfLayout(by)));
}

/**
 * A line that has been laid out goes back only if all that it became is on disk, or about to be, and nothing else has
 * come in between. Where only its layout would go back, that is not worth a conflict.
 */
function checkPresentForm(
  line: Line,
  { open, buried, torn }: Ways,
  isInOnePiece: (lines: Line[]) => boolean,
): void {
  const [form, way] = [presentFormOf(line), open.get(line)];
  const missing = form.filter((each) => !each.state.onDisk && !open.has(each));
  if (missing.length === 0 && isInOnePiece(form)) return;
  for (const each of missing) buried.set(each, way ?? { target: line.state, passed: [] });
  open.delete(line);
  if (way && form.some(({ state }) => state.onDisk)) for (const each of form) torn.add(each);
}

function wayFrom(top: State, { isChosen }: Choice): Way | undefined {
  let way: Way | undefined;
  for (let state: State | undefined = top; state?.by; ) {
    if (state.by.isLayout) state = state.again ?? state.was;
    else if (state.was && isChosen(state.by.author)) {
      way ??= { target: state.was, passed: [] };
      way.passed.push(state);
      state = way.target = state.was;
    } else state = state.again;
  }
  return way;
}

/** The state from before the person put a line back and deleted it again, as a stash and its pop do. */
function beforeRoundTrips(state: State): State {
  const { onDisk, by, was } = state;
  const isPersons = [state, was].every((each) => each?.by && !isStep(each.by.author) && !each.by.isLayout);
  // After a stash, what is added in its place is only coming back with the rest.
  const isReplaced = by?.added.length !== 0 && !was?.by?.isDiscard;
  return !onDisk && isPersons && !isReplaced && was?.was ? beforeRoundTrips(was.was) : state;
}
