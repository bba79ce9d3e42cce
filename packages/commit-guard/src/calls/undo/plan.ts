import type { Author } from "../../attribute/author.js";
import type { Dropped, FileLog, Timeline, TurnLog } from "../../attribute/timeline/events.js";
import type { Order } from "../../attribute/undo/take-back.js";
import { mapFiles } from "../../checkout/files.js";
import { pathsOf, within } from "../../checkout/paths.js";
import { Reader } from "../../observe/reader.js";
import type { Reversal } from "../../plan/plans.js";
import { standingUndos } from "../../plan/undos.js";
import { filesOf } from "../selection.js";
import { openFiles, type Survey } from "../survey.js";
import { planFile } from "./files.js";
import { planIndex } from "./index-entries.js";
import { planMoves, type Unstored } from "./moves.js";

/** Works out the files, the index and the stash without the order's changes. Writes nothing. */
export async function planReversal(survey: Survey, order: Order): Promise<Reversal> {
  const { timeline } = survey;
  const { selection, include = [], undos } = order;
  const turns = order.authors.flatMap(({ claims }) => timeline.turns.get(claims[0]?.turn ?? 0) ?? []);
  const { files, contents } = await openFiles(survey, findTouched(survey, turns, order));
  const isNamed = filesOf({ ...selection, paths: selection.paths && [...selection.paths, ...include] });
  const named = files.filter((file) => isNamed(file.paths));

  const reversal = emptyReversal(order);
  const unstored: Unstored[] = [];
  const reader = new Reader(survey.log);
  await mapFiles(named, (file) => planFile({ survey, contents, reader, reversal, unstored }, file));
  await planMoves(survey, reversal, unstored);
  // A redo, and an undo of hunks, leave the index and the stash.
  if (undos || selection.hunks) return reversal;

  const pendingAt = (path: string): number[] =>
    turns.map(({ turn }) => turn).filter((turn) => !isUndone(timeline, turn, path));
  reversal.skipped = reversal.skipped.filter(
    ({ path }) => pendingAt(path).length > 0 || within(include)(path),
  );
  const conflicting = new Set(pathsOf(reversal.conflicts));
  const free = named
    .flatMap(({ paths }) => paths)
    .flatMap((path) => (conflicting.has(path) ? [] : (timeline.files.get(path) ?? [])));
  const isChosenAt = (path: string) => (author: Author) =>
    author.kind === "agent" && author.claims.some(({ turn }) => pendingAt(path).includes(turn));
  await planIndex(survey, contents, reversal, free, isChosenAt);
  if (!selection.paths) reversal.stashes = findDropped(timeline, turns);
  return reversal;
}

function findTouched(
  { timeline, checkout }: Survey,
  turns: TurnLog[],
  { include = [], undos }: Order,
): FileLog[] {
  const paths = new Set([
    ...turns.flatMap((turn) => [...turn.paths]),
    ...timeline.undos.flatMap(({ entry, written }) => (undos?.includes(entry.seq) ? written : [])),
    ...(include.length > 0 ? [...timeline.files.keys()].filter(within(include)) : []),
  ]);
  const isLeftOut = within(checkout.leaveOut);
  return [...paths].flatMap((path) => (isLeftOut(path) ? [] : (timeline.files.get(path) ?? [])));
}

function emptyReversal(order: Order): Reversal {
  const lists = {
    writes: [],
    moves: [],
    staged: [],
    stashes: [],
    conflicts: [],
    skipped: [],
    held: [],
    hunks: [],
  };
  return { order, ...lists, isOvertaken: false };
}

/** Whether an earlier undo has dealt with all of a turn's part in a file. */
function isUndone(timeline: Timeline, turn: number, path: string): boolean {
  return standingUndos(timeline, turn).some(
    ({ isFinished, entry }) => isFinished && !entry.selection.hunks && filesOf(entry.selection)([path]),
  );
}

/** The stash entries that these turns dropped, and that no undo has put back. */
function findDropped(timeline: Timeline, turns: TurnLog[]): Dropped[] {
  const isRestored = ({ turn }: TurnLog): boolean =>
    standingUndos(timeline, turn).some(({ isFinished, entry }) => isFinished && entry.stashes);
  const missing = turns
    .flatMap((turn) => (isRestored(turn) ? [] : turn.dropped.toReversed()))
    .filter(({ sha }) => !timeline.stashes.some((stash) => stash.sha === sha));
  return [...new Map(missing.map((stash) => [stash.sha, stash])).values()];
}
