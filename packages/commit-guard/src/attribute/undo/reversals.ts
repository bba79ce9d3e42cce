import { inEffect, type Line, MISSING, type Splice } from "../weave/line.js";
import { ownerOf } from "../weave/owner.js";
import { isLaidOut, variantsOf } from "../weave/variants.js";
import type { Way } from "./ways.js";

type Going = [line: Line, way: Way];

/**
 * The lines that go against a commit, so that their new differences are the undo's own. A committed line and the
 * uncommitted one that it had replaced share an owner, or the next commit would drop the one without adding the other.
 */
export function findReversals(ways: Map<Line, Way>): Set<Line> {
  const differing = [...ways].filter(
    ([line, { target }]) => target.onDisk !== standInsOf(line).some(({ inHead }) => inHead),
  );
  const committed = differing.filter(wasCommitted);
  const reversals = new Set(committed.map(([line]) => line));
  const reversed = new Set(committed.flatMap(([, { passed }]) => passed.map((state) => inEffect(state).by)));
  const revivesPersons = ([line, way]: Going): boolean =>
    !reversals.has(line) &&
    way.target.onDisk &&
    reversed.has(firstSplice(way)) &&
    ownerOf(way.target).kind !== "agent";
  const persons = new Set(differing.filter(revivesPersons).map(([, way]) => firstSplice(way)));
  for (const [line, way] of differing) if (persons.has(firstSplice(way))) reversals.delete(line);
  return reversals;
}

/** The lines that a commit may have taken for this one: its other layouts, unless it was committed as it was written. */
function standInsOf(line: Line): Line[] {
  return line.committed && !line.committed.by?.isLayout && !isLaidOut(line) ? [line] : variantsOf(line);
}

function wasCommitted([line, { passed, target }]: Going): boolean {
  const isInOtherLayout = (each: Line): boolean =>
    (each !== line || each.committed?.by?.isLayout === true) && each.committed?.onDisk === !target.onDisk;
  return (
    passed.some((state) => inEffect(state) === line.committed || (line.inHead && state.was === MISSING)) ||
    standInsOf(line).some(isInOtherLayout)
  );
}

function firstSplice({ passed }: Way): Splice | undefined {
  const first = passed.at(-1);
  return first && inEffect(first).by;
}
