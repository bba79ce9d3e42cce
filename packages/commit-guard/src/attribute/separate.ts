import type { Author } from "./author.js";
import { type Clash, describe, groupsOf } from "./clash.js";
import { findHalfLayouts } from "./half-layouts.js";
import { isText } from "./weave/content.js";
import {
  before,
  differs,
  inEffect,
  isGone,
  type Line,
  type Removal,
  type Splice,
  type State,
  stretchesOf,
} from "./weave/line.js";
import { overwrittenBy, ownerOf, stands } from "./weave/owner.js";
import { allLines, FACET_NAMES, type Weave } from "./weave/weave.js";

/** The differences that are the selection's alone, and those that are partly. */
interface Separation {
  taken: Set<Line>;
  clashes: Clash[];
}

const [OURS, THEIRS, BOTH] = [1, 2, 3];

/** Splits a file's differences between a selection and everyone else. */
export function separate(weave: Weave, isSelected: (owner: Author) => boolean): Separation {
  const sidesOf = findSides(weave, isSelected);
  const whole = findWholeClash(weave, isSelected, sidesOf);
  if (whole)
    return { taken: new Set(), clashes: [{ kind: whole.kind, other: whole.other, ours: [], theirs: [] }] };
  const taken = new Set<Line>();
  const clashes: Clash[] = [];
  for (const facet of FACET_NAMES.filter((name) => name !== "name")) {
    for (const { start, end } of stretchesOf(weave[facet])) {
      const stretch = weave[facet].slice(start, end);
      const contested = findContested(stretch, sidesOf);
      const groups = contested.size > 0 ? groupsOf(stretch, contested) : [];
      for (const line of groups.flat()) contested.add(line);
      for (const line of stretch)
        if (differs(line) && !contested.has(line) && sidesOf(line.state) === OURS) taken.add(line);
      const isLines = facet === "lines" && (!weave.onDisk || isText(weave.onDisk));
      for (const lines of groups)
        clashes.push(isLines ? describe(lines, isSelected) : { kind: "file", ours: [], theirs: [] });
    }
  }
  if (clashes.length === 0) for (const line of findHalfLayouts(weave, taken)) taken.delete(line);
  const names = weave.name.filter(differs);
  // A new file goes in under the name that it has now, whoever gave it that.
  const takesName =
    names.some(({ state }) => sidesOf(state) & OURS) || weave.kind.some((line) => taken.has(line));
  for (const line of takesName ? names : []) taken.add(line);
  return clashes.some(({ lines }) => !lines)
    ? { taken: new Set(), clashes: clashes.filter(({ lines }) => !lines).slice(0, 1) }
    : { taken, clashes };
}

/** Makes the function that says which sides had a hand in a state. To replace a line takes on the hands that made it. */
function findSides({ splices }: Weave, isSelected: (owner: Author) => boolean): (state: State) => number {
  const sides = new Map<Splice | undefined, number>();
  const sidesOf = (state: State): number =>
    sides.get(inEffect(state).by) ?? (isSelected(ownerOf(state)) ? OURS : THEIRS);
  for (const splice of splices) {
    const overwritten = overwrittenBy(splice);
    const sources =
      splice.isLayout || replaces(splice, overwritten)
        ? overwritten.filter((each) => !isRetaken(splice, each))
        : [];
    if (splice.repeats && stands(splice.repeats)) sources.push(splice.repeats);
    if (sources.length === 0) continue;
    const own = splice.isLayout ? 0 : sidesOf({ onDisk: true, by: splice });
    sides.set(
      splice,
      sources.reduce((mask, { state }) => mask | sidesOf(before(state)), own),
    );
  }
  return sidesOf;
}

/** Not so where the lines were only reverted, and anything new beside them replaces other lines. */
function replaces({ born, restored, removed }: Splice, overwritten: Removal[]): boolean {
  return born > 0 && (overwritten.length > restored || born > removed.length - overwritten.length);
}

/** The person has written again where a step had overwritten them, which leaves nothing of the step's to separate. */
function isRetaken({ author }: Splice, { state }: Removal): boolean {
  const earlier = before(state).by;
  if (author.kind !== "person" || earlier?.author.kind !== "agent" || earlier.isLayout) return false;
  return overwrittenBy(earlier).some((each) => ownerOf(before(each.state)).kind === "person");
}

function findContested(stretch: Line[], sidesOf: (state: State) => number): Set<Line> {
  const contested = new Set(stretch.filter((line) => differs(line) && sidesOf(line.state) === BOTH));
  // To delete a replacement would leave its owner with a deletion that they never made.
  for (const line of stretch.filter(isGone)) {
    const [state, earlier] = [inEffect(line.state), before(inEffect(line.state))];
    const side = sidesOf(earlier);
    if (!earlier.onDisk || !earlier.by || line.committed || state.by?.born || side === sidesOf(state))
      continue;
    const own = stretch.filter((each) => differs(each) && sidesOf(each.state) === side);
    const removed = own.filter((each) => each.inHead && inEffect(each.state).by === earlier.by);
    if (removed.length > own.filter(({ inHead }) => !inHead).length)
      for (const each of removed) contested.add(each);
  }
  return contested;
}

function findWholeClash(
  weave: Weave,
  isSelected: (owner: Author) => boolean,
  sidesOf: (state: State) => number,
): Pick<Clash, "kind" | "other"> | undefined {
  const { inHead, onDisk, exposedBy, splices } = weave;
  const kind = weave.kind.find((line) => (onDisk ? line.state.onDisk : line.inHead));
  if (!kind) return undefined;
  const states = allLines(weave)
    .filter(differs)
    .map(({ state }) => state);
  const [made, other] = [inEffect(kind.state), ownerOf(kind.state)];
  if (!inHead) {
    if (isSelected(other)) return undefined;
    if (exposedBy && isSelected(exposedBy)) return { kind: "copy" };
    return states.some((state) => sidesOf(state) & OURS) ? { kind: "uncommitted-file", other } : undefined;
  }
  // To delete a file, or to make it anew, changes every line that someone else had changed.
  if (!onDisk) {
    const lost = splices.filter(({ author }) => author === made.by?.author).flatMap(overwrittenBy);
    const all = [...states, ...lost.map(({ state }) => before(state))];
    const isMixed = all.reduce((mask, state) => mask | sidesOf(state), 0) === BOTH;
    return isMixed
      ? { kind: "file", other: all.map(ownerOf).find((owner) => !isSelected(owner)) }
      : undefined;
  }
  const deleter = made.by && !made.isReversal && before(made).by?.author;
  const isLeft = deleter && states.some((state) => inEffect(state).by?.author === deleter);
  const isRemade = isLeft && kind.inHead && isSelected(deleter) !== isSelected(other);
  return isRemade ? { kind: "file", other: isSelected(other) ? deleter : other } : undefined;
}
