import type { Conflict } from "../results.js";
import { isText } from "./content.js";
import {
  type Author,
  before,
  differs,
  inEffect,
  isGone,
  type Line,
  overwrittenBy,
  ownerOf,
  type Removal,
  runsOf,
  type Splice,
  type State,
  stands,
} from "./line.js";
import { allLines, FACET_NAMES, type Weave } from "./weave.js";

/** Lines that cannot be given to one side. Without `lines`, it is the whole file. */
export interface Clash {
  kind: Conflict["kind"];
  lines?: Line[];
  /** The selected work's text there, the other side's, and who that is. */
  ours: string[];
  theirs: string[];
  other?: Author;
}

/** The differences that are the selection's alone, and those that are partly. */
export interface Separation {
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
    for (const { start, end } of runsOf(weave[facet])) {
      const run = weave[facet].slice(start, end);
      const contested = findContested(run, sidesOf);
      for (const line of run)
        if (differs(line) && !contested.has(line) && sidesOf(line.state) === OURS) taken.add(line);
      const isLines = facet === "lines" && (!weave.onDisk || isText(weave.onDisk));
      for (const lines of contested.size > 0 ? groupsOf(run, contested) : [])
        clashes.push(isLines ? describe(lines, isSelected) : { kind: "file", ours: [], theirs: [] });
    }
  }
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

function findContested(run: Line[], sidesOf: (state: State) => number): Set<Line> {
  const contested = new Set(run.filter((line) => differs(line) && sidesOf(line.state) === BOTH));
  // To delete a replacement would leave its owner with a deletion that they never made.
  for (const line of run.filter(isGone)) {
    const [state, earlier] = [inEffect(line.state), before(inEffect(line.state))];
    const side = sidesOf(earlier);
    if (!earlier.onDisk || !earlier.by || line.committed || state.by?.born || side === sidesOf(state))
      continue;
    const own = run.filter((each) => differs(each) && sidesOf(each.state) === side);
    const removed = own.filter((each) => each.inHead && inEffect(each.state).by === earlier.by);
    if (removed.length > own.filter(({ inHead }) => !inHead).length)
      for (const each of removed) contested.add(each);
  }
  return contested;
}

/** Each stretch of contested lines, with the removed lines that it stands for and those that it overwrote. */
export function groupsOf(run: Line[], contested: Set<Line>): Line[][] {
  const groups: Line[][] = [];
  let [group, waiting]: [Line[] | undefined, Line[]] = [undefined, []];
  for (const line of run) {
    if (contested.has(line)) {
      group ??= [];
      if (groups.at(-1) !== group) groups.push(group);
      for (const each of [...waiting.splice(0), line]) {
        group.push(each);
        contested.add(each);
      }
    } else if (line.state.onDisk) [group, waiting] = [undefined, []];
    else if (group && waiting.length === 0 && isGone(line)) group.push(line);
    else waiting.push(line);
  }
  return groups;
}

/** Each side's text is its lines on disk, or else the last of its lines that were overwritten. */
export function describe(lines: Line[], isSelected: (owner: Author) => boolean): Clash {
  const written = lines.flatMap((line) => {
    const state = inEffect(line.state);
    const made = state.onDisk ? state : before(state);
    return made.onDisk && (made.by || !line.inHead)
      ? {
          line,
          owner: ownerOf(made),
          lostAt: state.onDisk ? Number.POSITIVE_INFINITY : (state.by?.author.seq ?? 0),
        }
      : [];
  });
  const [ours, theirs] = [true, false].map((side) => {
    const own = written.filter(({ owner }) => isSelected(owner) === side);
    const last = own.reduce((most, { lostAt }) => Math.max(most, lostAt), 0);
    return own.filter(({ lostAt }) => lostAt === last);
  }) as [typeof written, typeof written];
  const other =
    theirs[0]?.owner ?? lines.map(({ state }) => ownerOf(state)).find((owner) => !isSelected(owner));
  return {
    kind: "lines",
    lines,
    ours: ours.map(({ line }) => line.text),
    theirs: theirs.map(({ line }) => line.text),
    other,
  };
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
