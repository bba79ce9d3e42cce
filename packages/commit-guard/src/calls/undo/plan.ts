import type { Author } from "../../attribute/author.js";
import type { FileLog } from "../../attribute/timeline/events.js";
import type { Order } from "../../attribute/undo/take-back.js";
import { mapFiles } from "../../checkout/files.js";
import { within } from "../../checkout/paths.js";
import type { Stash } from "../../log/entry.js";
import { Reader } from "../../observe/reader.js";
import type { Reversal } from "../../plan/plans.js";
import { standingUndos } from "../../plan/undos.js";
import { filesOf } from "../selection.js";
import { openFiles, type Survey } from "../survey.js";
import { planFile, planMoves, type Unstored } from "./files.js";
import { planIndex } from "./index-entries.js";

/** Works out the files, the index and the stash without the order's changes. Writes nothing. */
export async function planReversal(survey: Survey, order: Order): Promise<Reversal> {
  const { timeline, checkout } = survey;
  const { selection, include = [], undos } = order;
  const turns = order.authors.flatMap(({ claims }) => timeline.turns.get(claims[0]?.turn ?? 0) ?? []);
  const paths = new Set([
    ...turns.flatMap((turn) => [...turn.paths]),
    ...timeline.undos.flatMap(({ entry, written }) => (undos?.includes(entry.seq) ? written : [])),
    ...(include.length > 0 ? [...timeline.files.keys()].filter(within(include)) : []),
  ]);
  const isLeftOut = within(checkout.leaveOut);
  const touched = [...paths].flatMap((path) => (isLeftOut(path) ? [] : (timeline.files.get(path) ?? [])));
  const { files, contents } = await openFiles(survey, touched);
  const isNamed = filesOf({ ...selection, paths: selection.paths && [...selection.paths, ...include] });
  const reversal: Reversal = {
    order,
    writes: [],
    moves: [],
    staged: [],
    stashes: [],
    conflicts: [],
    skipped: [],
    held: [],
    hunks: [],
    isOvertaken: false,
  };
  const unstored: Unstored[] = [];
  const reader = new Reader(survey.log);
  const named = files.filter((file) => isNamed(file.paths));
  await mapFiles(named, (file) => planFile({ survey, contents, reader, reversal, unstored }, file));
  await planMoves(survey, reversal, unstored);
  if (undos || selection.hunks) return reversal;

  const isUndone = (turn: number, path: string): boolean =>
    standingUndos(timeline, turn).some(
      ({ isFinished, entry }) => isFinished && !entry.selection.hunks && filesOf(entry.selection)([path]),
    );
  reversal.skipped = reversal.skipped.filter(
    ({ path }) => !turns.every(({ turn }) => isUndone(turn, path)) || within(include)(path),
  );
  const isChosenAt = (path: string) => (author: Author) =>
    author.kind === "agent" &&
    turns.some(({ turn }) => author.claims.some((claim) => claim.turn === turn) && !isUndone(turn, path));
  const isFree = ({ path }: FileLog): boolean =>
    !reversal.conflicts.some((conflict) => conflict.path === path);
  await planIndex(
    survey,
    contents,
    reversal,
    named.flatMap((file) => file.paths.flatMap((path) => timeline.files.get(path) ?? [])).filter(isFree),
    isChosenAt,
  );
  const isMissing = ({ sha }: Stash): boolean => !timeline.stashes.some((stash) => stash.sha === sha);
  const dropped = turns
    .filter(
      ({ turn }) =>
        !standingUndos(timeline, turn).some(({ isFinished, entry }) => isFinished && entry.stashes),
    )
    .flatMap((turn) => turn.dropped.toReversed());
  if (!selection.paths)
    reversal.stashes = [...new Map(dropped.filter(isMissing).map((stash) => [stash.sha, stash])).values()];
  return reversal;
}
