import { diffLines, type Hunk } from "@handrail/worktree-merge";
import { cancelOut } from "./cancel.js";
import {
  involvesAgent,
  type Line,
  type Owner,
  runsOf,
  type Side,
  sameTexts,
  textsOf,
  unchanged,
} from "./line.js";

/** What one hunk did. */
interface Splice {
  added: Line[];
  /** How many lines it removed in all. */
  removed: number;
  /** The removed lines that were somebody else's differences. */
  taken: Line[];
  /** The lines around it, which may have become one run with it. */
  neighbours: Line[];
}

/**
 * The lines after `by` has changed one side to `texts`. Earlier differences keep their owners, and a
 * difference that overwrites another owner's becomes shared.
 */
export function advance(
  lines: readonly Line[],
  side: Side,
  texts: readonly string[],
  by: Owner,
): readonly Line[] {
  const other = side === "inHead" ? "onDisk" : "inHead";
  const hunks = diffLines(textsOf(lines, side), texts);
  if (hunks.length === 0) return lines;
  if (sameTexts(texts, textsOf(lines, other))) return texts.map(unchanged);
  // When someone stages or commits exactly their own lines, a new diff could only cut those differently.
  const landed = side === "inHead" && withCommitted(lines, by);
  if (landed && sameTexts(texts, textsOf(landed, side))) return cancelOut(landed, lines);
  const { spliced, splices } = applyHunks(lines, side, hunks, by);
  const result = cancelOut(spliced, lines);
  const runOf = new Map<Line, Line[]>();
  for (const { start, end } of runsOf(result)) {
    const run = result.slice(start, end);
    for (const line of run) runOf.set(line, run);
  }
  const owners = new Map<Line, Owner>();
  for (const splice of splices.filter(({ taken }) => taken.length > 0)) {
    const owner = jointOwner(by, splice.taken);
    for (const line of entangled(splice, runOf, side, by)) owners.set(line, owner);
  }
  return owners.size === 0
    ? result
    : result.map((line) => (owners.has(line) ? { ...line, by: owners.get(line) } : line));
}

/** The lines once HEAD has taken all of one owner's differences. */
function withCommitted(lines: readonly Line[], owner: Owner): Line[] {
  return lines.flatMap((line) => (line.by !== owner ? line : line.onDisk ? unchanged(line.text) : []));
}

function applyHunks(
  lines: readonly Line[],
  side: Side,
  hunks: Hunk[],
  by: Owner,
): { spliced: Line[]; splices: Splice[] } {
  const spliced: Line[] = [];
  const splices: Splice[] = [];
  let [position, seen] = [0, 0];
  const next = (): Line => {
    while (!(lines[position] as Line)[side]) spliced.push(lines[position++] as Line);
    seen++;
    return lines[position++] as Line;
  };
  for (const { start, end, lines: texts } of hunks) {
    while (seen < start) spliced.push(next());
    const first = spliced.length;
    const added = texts.map(
      (text): Line => ({ text, inHead: side === "inHead", onDisk: side === "onDisk", by }),
    );
    const taken: Line[] = [];
    // Each new line follows the one that it replaces, so that a later insertion between two lands between them in HEAD too.
    // The last follows all that are left, so that an insertion after it does not land among them.
    const rounds = Math.max(end - start, added.length);
    for (let offset = 0; offset < rounds; offset++) {
      const old = offset < end - start ? next() : undefined;
      if (old && !old.by) spliced.push({ ...old, [side]: false, by });
      else if (old && old.by !== by && old.by !== "nobody") taken.push(old);
      const fresh = offset === rounds - 1 ? added.at(-1) : offset < added.length - 1 && added[offset];
      if (fresh) spliced.push(fresh);
    }
    const neighbours =
      taken.length > 0
        ? [...spliced.slice(Math.max(0, first - 1)), ...lines.slice(position, position + 1)]
        : [];
    splices.push({ added, removed: end - start, taken, neighbours });
  }
  return { spliced: spliced.concat(lines.slice(position)), splices };
}

/** The lines that can no longer be given to one owner, now that a hunk has removed another's. */
function entangled(
  { added, removed, taken, neighbours }: Splice,
  runOf: Map<Line, Line[]>,
  side: Side,
  by: Owner,
): Line[] {
  const fresh = added.filter((line) => runOf.has(line));
  const restored = added.length - fresh.length;
  // The other's lines were only reverted, or committed. Anything new beside them replaces other lines.
  if (taken.length <= restored && fresh.length <= removed - taken.length) return [];
  const runs = new Set(neighbours.flatMap((line) => (runOf.has(line) ? [runOf.get(line) as Line[]] : [])));
  const theirs = [...runs].flat().filter((line) => line.by !== by && line.by !== "nobody");
  const counterparts = theirs.filter((line) => !line[side]);
  // HEAD may take any new lines. That matters only where the other's replacement still waits to be committed.
  if (fresh.length > 0) return side === "onDisk" || counterparts.length > 0 ? fresh : [];
  // Deleting a replacement would leave the other owning a deletion that they never made.
  return counterparts.length > theirs.length - counterparts.length ? counterparts : [];
}

function jointOwner(by: Owner, taken: Line[]): Owner {
  return involvesAgent(by) || taken.some((line) => involvesAgent(line.by)) ? "shared" : "unknown";
}
