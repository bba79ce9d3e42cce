import { digest } from "../checkout/checkout.js";
import type { Chosen } from "../log/entry.js";
import type { Author } from "./author.js";
import { isText } from "./weave/content.js";
import { differs, isGone, type Line, stretchesOf } from "./weave/line.js";
import { ownerOf } from "./weave/owner.js";
import { allLines, type Weave } from "./weave/weave.js";

/** A test for the authors whose steps a selection takes in, be their changes the agent's or unclaimed. */
export function stepsOf({ agents, turns }: Chosen): (author: Author) => boolean {
  return ({ claims }) =>
    claims.some(({ agent, turn }) => (turns ? turns.includes(turn) : (agents?.includes(agent) ?? true)));
}

/** A test for the owners whose lines a selection takes. */
export function ownersOf(selection: Chosen): (owner: Author) => boolean {
  const isOfSteps = stepsOf(selection);
  return (owner) => owner.kind === "agent" && isOfSteps(owner);
}

/** Neighbouring differences that can be chosen together, with the lines among them that are gone. */
export interface Part {
  id: string;
  lines: Line[];
}

/** The hunks of a file. One that is new, deleted or not text is a single hunk, and so are its mode and name. */
function partsOf(weave: Weave, isTaken: (line: Line) => boolean): Part[] {
  const isWhole = weave.kind.some(isTaken) || !isText(weave.onDisk);
  const groups = isWhole ? [allLines(weave)] : [[...weave.name, ...weave.executable]];
  for (const { start, end } of isWhole ? [] : stretchesOf(weave.lines))
    groups.push(weave.lines.slice(start, end));
  if (!isWhole && weave.openEnd.some(isTaken)) {
    const last = weave.lines.findLast((line) => !isGone(line));
    if (last && differs(last)) groups.at(-1)?.push(...weave.openEnd);
    else groups.push(weave.openEnd);
  }
  const counts = new Map<string, number>();
  return groups.flatMap((group) => {
    const taken = group.filter(isTaken);
    if (taken.length === 0) return [];
    const text = taken.map((line) => `${line.inHead ? "-" : "+"}${line.text}`).join("");
    const count = (counts.get(text) ?? 0) + 1;
    counts.set(text, count);
    const id = digest(`${weave.path}\0${count}\0${text}`).slice(0, 10);
    return { id, lines: group.filter((line) => isTaken(line) || isGone(line)) };
  });
}

/** The hunks of a selection in a file. Their ids do not depend on what conflicts. */
export function selectedParts(weave: Weave, selection: Chosen): Part[] {
  const isSelected = ownersOf(selection);
  const parts = partsOf(weave, (line) => differs(line) && isSelected(ownerOf(line.state)));
  return parts.filter(({ id }) => selection.hunks?.includes(id) ?? true);
}

/** A test for the lines that a selection's `hunks` leave in reach. */
export function reachOf(weave: Weave, selection: Chosen): (line: Line) => boolean {
  if (!selection.hunks) return () => true;
  const lines = new Set(selectedParts(weave, selection).flatMap((part) => part.lines));
  return (line) => lines.has(line);
}
