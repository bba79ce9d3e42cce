import { groupBy } from "../checkout/files.js";
import { hasWords, type Line, type Owner, runsOf, textsOf } from "./line.js";
import type { Weave } from "./weave.js";

/** One owner's part of a run that has left the disk, and may come back: from a stash, a backup, or an undo. */
export interface Ghost {
  by: Owner;
  lostTo: Owner;
  lines: Line[];
  /** The unchanged lines around it. */
  anchor: string;
}

/** A ghost with fewer characters than this is recognised only in its old place. */
const DISTINCTIVE_LENGTH = 4;

/** The differences of `old` that are not all in `next`. */
export function findLost(old: Weave, next: Weave, lostTo: Owner): Ghost[] {
  const kept = new Set(next.lines.filter(({ by }) => by));
  const isOthersFile = old.kind.some(({ by, onDisk }) => onDisk && by && by !== "agent");
  return runsOf(old.lines).flatMap(({ start, end }) =>
    [...groupBy(old.lines.slice(start, end), ({ by }) => by as Owner)].flatMap(([by, lines]) => {
      if (by === "nobody" || lines.every((line) => kept.has(line))) return [];
      // What is left of somebody's untracked file, without their lines, is no file of the agent's.
      return {
        by: isOthersFile && lostTo === "agent" ? "shared" : by,
        lostTo,
        lines,
        anchor: anchorOf(old.lines, start, end),
      };
    }),
  );
}

/** Gives the differences that are new in `next` back to their owners, where they are ghosts returning. */
export function recall(
  old: Weave,
  next: Weave,
  ghosts: Ghost[],
  doer: Owner,
): { weave: Weave; ghosts: Ghost[] } {
  // What its owner took back is nobody's any more, and another may well write the same.
  const foreign = ghosts.filter(({ by, lostTo }) => by !== doer && (by !== lostTo || by === "unknown"));
  if (foreign.length === 0) return { weave: next, ghosts };
  const known = new Set(old.lines.filter(({ by }) => by));
  const owners = new Map<Line, Owner>();
  const waiting = new Set(ghosts);
  const byLead = groupBy(foreign, ({ lines }) => (lines.find(({ onDisk }) => onDisk) ?? lines[0])?.text);
  for (const { start, end } of runsOf(next.lines)) {
    const run = next.lines.slice(start, end);
    for (const ghost of [...new Set(run.map(({ text }) => text))].flatMap((text) => byLead.get(text) ?? [])) {
      const found = findGhost(
        ghost,
        run.filter((line) => !owners.has(line)),
        anchorOf(next.lines, start, end),
      );
      if (!found || found.every((line) => known.has(line))) continue;
      for (const line of found) owners.set(line, ghost.by);
      waiting.delete(ghost);
    }
  }
  if (doer === "agent") {
    for (const line of findFragments(next, foreign))
      if (!known.has(line) && !owners.has(line)) owners.set(line, "shared");
  }
  const lines = next.lines.map((line) => (owners.has(line) ? { ...line, by: owners.get(line) } : line));
  return { weave: { ...next, lines }, ghosts: [...waiting] };
}

function anchorOf(lines: readonly Line[], start: number, end: number): string {
  return `${lines[start - 1]?.text}\0${lines[end]?.text}`;
}

function findGhost(ghost: Ghost, run: Line[], anchor: string): Line[] | undefined {
  const words = textsOf(ghost.lines, "onDisk").filter(hasWords).join("").replace(/\s/g, "");
  if (words.length < DISTINCTIVE_LENGTH && anchor !== ghost.anchor) return undefined;
  const [removed, added] = (["inHead", "onDisk"] as const).map((side) =>
    findInOrder(
      textsOf(ghost.lines, side),
      run.filter((line) => line[side]),
    ),
  );
  return removed && added && [...removed, ...added];
}

function findInOrder(texts: string[], lines: Line[]): Line[] | undefined {
  if (texts.length === 0) return [];
  const start = lines.findIndex((_, at) => texts.every((text, offset) => lines[at + offset]?.text === text));
  return start < 0 ? undefined : lines.slice(start, start + texts.length);
}

/** Lines of the agent's that repeat part of what someone else wrote and the agent removed. */
function findFragments({ lines }: Weave, ghosts: Ghost[]): Line[] {
  const taken = ghosts
    .filter(({ lostTo }) => lostTo !== "person")
    .flatMap((ghost) => textsOf(ghost.lines, "onDisk"));
  const theirs = new Set(taken.filter(hasWords));
  for (const { text, inHead } of lines) if (inHead) theirs.delete(text);
  return lines.filter(({ text, by, onDisk }) => by === "agent" && onDisk && theirs.has(text));
}
