import type { Assigned, Entry } from "../log/entry.js";
import type { Author } from "./author.js";
import { reachOf, stepsOf } from "./select.js";
import { before, differs, inEffect, MISSING, newSplice, PRESENT, type Splice } from "./weave/line.js";
import { overwrittenBy, ownerOf } from "./weave/owner.js";
import { allLines, type Weave } from "./weave/weave.js";

/** Whose lines a correction takes.  */
export type Source = Assigned["files"][number][1][number];

/** Gives a file's uncommitted lines to another owner, and says whether there were any. */
export function reassign(
  weave: Weave,
  { selection, to, seq, at }: Omit<Entry<Assigned>, "files">,
  from: Source[],
): boolean {
  const [isOfSteps, isInReach] = [stepsOf(selection), reachOf(weave, selection)];
  const isTaken = (owner: Author): boolean => {
    if (owner.kind === "person" || owner.kind === "nobody") return from.includes("person");
    return isOfSteps(owner) && from.includes(owner.isPresumed ? "presumed" : owner.kind);
  };
  const heirOf = (owner: Author): Author => {
    if (!to) return { kind: "person", claims: [], seq, at };
    const own = owner.claims.find(
      ({ agent }) => agent === to.agent || (selection.agents?.includes(agent) ?? true),
    );
    return { kind: "agent", claims: [own ?? to], seq: owner.seq || seq, at: owner.at || at };
  };
  const lines = allLines(weave).filter((line) => differs(line) && isInReach(line));
  // What the lines overwrote goes with them, or the two would be left in conflict.
  const splices = new Set(lines.flatMap(({ state }) => inEffect(state).by ?? []));
  for (const splice of splices) {
    for (const { state } of overwrittenBy(splice)) splices.add(before(state).by ?? splice);
  }
  const ownerIn = (by: Splice): Author => ownerOf({ onDisk: true, by });
  const taken = [...splices].filter(
    (splice) => isTaken(ownerIn(splice)) && !(splice.isLayout && overwrittenBy(splice).length > 0),
  );
  for (const splice of taken) Object.assign(splice, { author: heirOf(ownerIn(splice)), owner: undefined });
  const unowned = to && from.includes("person") ? lines.filter(({ state }) => !inEffect(state).by) : [];
  for (const line of unowned) {
    const { onDisk } = line.state;
    line.state = { onDisk, by: newSplice(heirOf(ownerOf(line.state))), was: onDisk ? MISSING : PRESENT };
  }
  const wasExposed = weave.exposedBy !== undefined && !to;
  if (!to) weave.exposedBy = undefined;
  if (to && from.includes("person")) weave.isVouchedFor = true;
  return taken.length + unowned.length > 0 || wasExposed;
}
