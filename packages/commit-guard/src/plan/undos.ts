import { turnsClaimed } from "../attribute/author.js";
import type { Timeline, TurnLog, Undo } from "../attribute/timeline/events.js";
import type { Reversal } from "./plans.js";

/** The undos of a turn that no redo has taken back, in order. */
export function standingUndos({ undos }: Timeline, turn: number): Undo[] {
  return undos.filter(
    ({ entry, redone, isFinished, written }) =>
      !entry.undos && entry.turns.includes(turn) && !redone.has(turn) && (isFinished || written.length > 0),
  );
}

/** Whether an undo took all of its turns, as far as it could. */
export function isComplete({ isFinished, entry: { selection } }: Undo): boolean {
  return isFinished && !selection.paths && !selection.hunks && !selection.exclude?.length;
}

/** Whether an undo did or reported anything. One that found its turn's lines gone leaves the turn to be undone if they return. */
export function hadEffect({ entry: { files, staged, stashes, hasSkips } }: Undo): boolean {
  return files.length + staged.length + (stashes?.length ?? 0) > 0 || hasSkips === true;
}

/** What a redo takes back: all undos of the `named` turns, or else the last undo, unless the agents have worked since. */
export function chooseRedo(
  timeline: Timeline,
  turns: TurnLog[],
  named: boolean,
): { turns: number[]; undos: number[] } | undefined {
  const standing = turns.flatMap(({ turn }) =>
    standingUndos(timeline, turn)
      .filter(({ written }) => written.length > 0)
      .map((undo) => ({ turn, undo })),
  );
  const last = standing.reduce((seq, { undo }) => Math.max(seq, undo.entry.seq), 0);
  if (last === 0 || (!named && turns.some(({ wrote = 0 }) => wrote > last))) return undefined;
  const chosen = new Set(
    standing.filter(({ undo }) => named || undo.entry.seq === last).map(({ turn }) => turn),
  );
  // An undo that was killed half way, and the one that finished it, are one.
  const undos = standing.filter(
    ({ turn, undo }) => chosen.has(turn) && (named || undo.entry.seq === last || !undo.isFinished),
  );
  return {
    turns: [...chosen].sort((a, b) => a - b),
    undos: [...new Set(undos.map(({ undo }) => undo.entry.seq))],
  };
}

/** The turns of a reversal, in order. */
export function turnsIn({ order }: Reversal): number[] {
  return order.authors.map(({ claims }) => claims[0]?.turn ?? 0);
}

/** The turns that a reversal takes back. Where hunks were chosen, those are the turns of the hunks. */
export function turnsTakenBack(reversal: Reversal): number[] {
  const written = turnsClaimed(reversal.writes.flatMap(({ owners }) => owners));
  return turnsIn(reversal).filter((turn) => !reversal.order.selection.hunks || written.includes(turn));
}

/** Whether a reversal does and reports nothing. */
export function isEmpty({ writes, moves, staged, stashes, conflicts, skipped }: Reversal): boolean {
  return [writes, moves, staged, stashes, conflicts, skipped].every((list) => list.length === 0);
}
