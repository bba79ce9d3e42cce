import { undoer } from "../../attribute/author.js";
import type { Timeline, TurnLog } from "../../attribute/timeline/events.js";
import type { Checkout } from "../../checkout/checkout.js";
import { mapFiles } from "../../checkout/files.js";
import { resolveCommit } from "../../checkout/objects.js";
import type { Chosen } from "../../log/entry.js";
import type { RedoOptions } from "../../options.js";
import type { Reversal } from "../../plan/plans.js";
import { chooseRedo, hadEffect, isComplete, isEmpty, standingUndos, turnsIn } from "../../plan/undos.js";
import { choose, demandHeld, filesOf, type Resolved, turnsOf } from "../selection.js";
import type { Reach, Survey } from "../survey.js";
import { planReversal } from "./plan.js";

/** What a caller asks for. */
export type Order = Pick<RedoOptions, "skipConflicts" | "explain"> & { wanted: Resolved; isRedo?: boolean };

/** The files that an undo must see. */
export function filesToSee(checkout: Checkout, { wanted }: Order): Reach {
  return {
    extras(past) {
      const turns = turnsOf(past, choose(checkout, past, wanted));
      return [...turns.flatMap(({ paths }) => [...paths]), ...past.undos.flatMap(({ written }) => written)];
    },
  };
}

/** Plans the undo or redo that a caller means. */
export async function findReversal(survey: Survey, { wanted, isRedo }: Order): Promise<Reversal | undefined> {
  const { checkout, timeline, log } = survey;
  const selection = choose(checkout, timeline, wanted);
  const turns = turnsOf(timeline, selection);
  const plan = async (numbers: number[], undos?: number[]): Promise<Reversal> => {
    const entry = { seq: log.fold.seq + 1, at: 0 };
    const authors = numbers.map((turn) =>
      undoer({ agent: timeline.turns.get(turn)?.agent ?? "", turn }, entry),
    );
    const reversal = await planReversal(survey, { selection, include: wanted.include, undos, authors });
    // A dropped entry lasts until git prunes it.
    const kept = await mapFiles(reversal.stashes, ({ sha }) => resolveCommit(checkout, sha));
    return { ...reversal, stashes: reversal.stashes.filter((_, index) => kept[index]) };
  };
  if (isRedo) {
    const redo = chooseRedo(timeline, turns, selection.turns !== undefined);
    return redo && plan(redo.turns, redo.undos);
  }
  const isAll = selection.turns !== undefined || selection.hunks !== undefined;
  const reversal = isAll
    ? await plan(turns.map(({ turn }) => turn))
    : await findLast(timeline, turns, { ...selection, hasInclude: wanted.include.length > 0 }, plan);
  const named = { paths: [...(selection.paths ?? []), ...wanted.include], hunks: selection.hunks };
  const what =
    reversal && !isAll
      ? `Turn ${turnsIn(reversal)[0]}, which would be undone, has nothing to take back`
      : "The selection has nothing to take back";
  demandHeld(checkout, timeline, named, { paths: reversal?.held ?? [], hunks: reversal?.hunks ?? [], what });
  return reversal;
}

/** The last turn that came to anything. One whose lines somebody else has taken away is not passed over in silence. */
async function findLast(
  timeline: Timeline,
  turns: TurnLog[],
  selection: Chosen & { hasInclude: boolean },
  plan: (turns: number[]) => Promise<Reversal>,
): Promise<Reversal | undefined> {
  const [isNamed, { hasInclude }] = [filesOf(selection), selection];
  for (const { turn, paths, dropped } of turns) {
    const complete = standingUndos(timeline, turn).filter(isComplete);
    const isSpent = complete.some(hadEffect) && !selection.paths;
    if (!(dropped.length > 0 || [...paths].some((path) => isNamed([path])))) continue;
    if (isSpent && !hasInclude && !complete.some(({ entry }) => entry.hasSkips)) continue;
    const reversal = await plan([turn]);
    const isIncluded = reversal.writes.some(({ owners }) =>
      owners.some(({ kind, claims }) => kind === "unclaimed" && claims.some((claim) => claim.turn === turn)),
    );
    const isOwn =
      isIncluded ||
      reversal.writes.length === 0 ||
      reversal.writes.some(({ owners }) => owners.some(({ kind }) => kind !== "unclaimed"));
    // Lines that were skipped are taken back once their conflict has gone.
    const isFreed = reversal.conflicts.length === 0 && reversal.writes.length > 0;
    if (isSpent && !isIncluded && !isFreed) continue;
    if ((isOwn && !isEmpty(reversal)) || (reversal.isOvertaken && complete.length === 0 && !selection.paths))
      return reversal;
  }
  return undefined;
}

/** Whether there is nothing to take back only because the lines are in a stash entry, from which they may return. */
export function isStashed({ timeline }: Survey, reversal: Reversal): boolean {
  const since = Math.min(
    ...turnsIn(reversal).map((turn) => timeline.turns.get(turn)?.wrote ?? Number.POSITIVE_INFINITY),
  );
  return (
    isEmpty(reversal) &&
    timeline.stashes.some(({ sha }) => (timeline.stashers.get(sha)?.author.seq ?? 0) > since)
  );
}
