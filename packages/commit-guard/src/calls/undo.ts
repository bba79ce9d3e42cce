import { demandIndex, restoreAround, writeFiles } from "../apply/reversal.js";
import type { Timeline, TurnLog } from "../attribute/events.js";
import type { Author } from "../attribute/line.js";
import { type Checkout, unhurried } from "../checkout/checkout.js";
import { mapFiles } from "../checkout/files.js";
import { resolveCommit } from "../checkout/objects.js";
import { forCaller, shown } from "../checkout/paths.js";
import { withCheckoutLock } from "../lock/lock.js";
import type { Chosen, Reverted } from "../log/entry.js";
import { NO_FILE } from "../log/version.js";
import { observe } from "../observe/observe.js";
import { storeState } from "../observe/states.js";
import type { RedoOptions } from "../options.js";
import { wholeConflict } from "../plan/conflict.js";
import { formatPatch } from "../plan/patch.js";
import { chooseRedo, hadEffect, isComplete, standingUndos } from "../plan/undos.js";
import type { Details, UndoPreview, UndoResult } from "../results.js";
import { explain, pathsOf, presumedIn } from "./changes.js";
import { planReversal, type Reversal } from "./plan-undo.js";
import { choose, demandHeld, filesOf, type Resolved, turnsOf } from "./selection.js";
import { type Reach, type Survey, withSurvey } from "./survey.js";

/** What a caller asks for. */
type Order = Pick<RedoOptions, "skipConflicts" | "explain"> & { wanted: Resolved; isRedo?: boolean };

/** Shows what {@link revert} would do. */
export function previewUndo(checkout: Checkout, order: Order): Promise<UndoPreview> {
  return withSurvey(checkout, reachOf(checkout, order), async (survey) => {
    const reversal = await findReversal(survey, order);
    const patch =
      reversal?.writes
        .map(({ path, contents }) => formatPatch(shown(checkout, path), ...contents))
        .join("") ?? "";
    const result = describe(survey, reversal, order, { patch });
    const uncertain =
      reversal?.writes.some(({ owners }) => owners.some(({ isUncertain }) => isUncertain)) ?? false;
    return result.status === "done" ? { ...result, status: "ready", uncertain } : result;
  });
}

/** Takes back some turns, or some undos. */
export function revert(checkout: Checkout, order: Order): Promise<UndoResult> {
  return withCheckoutLock(checkout, { lane: "both", doing: "an undo" }, (locks) =>
    withSurvey(checkout, { ...reachOf(checkout, order), locks }, async (survey) => {
      const reversal = await findReversal(survey, order);
      const isStopped =
        !reversal || (reversal.conflicts.length > 0 && !order.skipConflicts) || isStashed(survey, reversal);
      const inTheWay = isStopped ? [] : await carryOut(survey, reversal);
      if (!reversal || inTheWay.length === 0) return describe(survey, reversal, order);
      const conflicts = inTheWay.map((path) => wholeConflict(path, "in-the-way"));
      return describe(survey, { ...reversal, conflicts }, { ...order, skipConflicts: false });
    }),
  );
}

function reachOf(checkout: Checkout, { wanted }: Order): Reach {
  return {
    extras(past) {
      const turns = turnsOf(past, choose(checkout, past, wanted));
      return [...turns.flatMap(({ paths }) => [...paths]), ...past.undos.flatMap(({ written }) => written)];
    },
  };
}

async function findReversal(survey: Survey, { wanted, isRedo }: Order): Promise<Reversal | undefined> {
  const { checkout, timeline, log } = survey;
  const selection = choose(checkout, timeline, wanted);
  const turns = turnsOf(timeline, selection);
  const plan = async (numbers: number[], undos?: number[]): Promise<Reversal> => {
    const seq = log.fold.seq + 1;
    const authors = numbers.map(
      (turn): Author => ({
        kind: "agent",
        claims: [{ agent: timeline.turns.get(turn)?.agent ?? "", turn }],
        seq,
        at: 0,
        undo: seq,
      }),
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
    if (isSpent && !hasInclude) continue;
    const reversal = await plan([turn]);
    const isIncluded = reversal.writes.some(({ owners }) =>
      owners.some(({ kind, claims }) => kind === "unclaimed" && claims.some((claim) => claim.turn === turn)),
    );
    const isOwn =
      isIncluded ||
      reversal.writes.length === 0 ||
      reversal.writes.some(({ owners }) => owners.some(({ kind }) => kind !== "unclaimed"));
    if (isSpent && !isIncluded) continue;
    if ((isOwn && !isEmpty(reversal)) || (reversal.isOvertaken && complete.length === 0 && !selection.paths))
      return reversal;
  }
  return undefined;
}

function turnsIn({ order }: Reversal): number[] {
  return order.authors.map(({ claims }) => claims[0]?.turn ?? 0);
}

function isEmpty({ writes, moves, staged, stashes, conflicts, skipped }: Reversal): boolean {
  return [writes, moves, staged, stashes, conflicts, skipped].every((list) => list.length === 0);
}

/** Whether there is nothing to take back only because the lines are in a stash entry, from which they may return. */
function isStashed({ timeline }: Survey, reversal: Reversal): boolean {
  const since = Math.min(
    ...turnsIn(reversal).map((turn) => timeline.turns.get(turn)?.wrote ?? Number.POSITIVE_INFINITY),
  );
  return (
    isEmpty(reversal) &&
    timeline.stashes.some(({ sha }) => (timeline.stashers.get(sha)?.author.seq ?? 0) > since)
  );
}

/** Logs the intent first, so that after a kill the next look can tell our writes from the person's. */
async function carryOut({ log, checkout, timeline, record }: Survey, reversal: Reversal): Promise<string[]> {
  const { order, writes, moves, staged, stashes, skipped, conflicts } = reversal;
  if (staged.length > 0) await demandIndex(checkout);
  const files: Reverted["files"] = await mapFiles(writes, async ({ path, before, after, permissions }) => {
    await storeState(log, before);
    return [path, await storeState(log, after, permissions)];
  });
  for (const { from, path, version } of moves) files.push([from, NO_FILE], [path, version]);
  const undone = new Set(
    writes.flatMap(({ owners }) => owners.flatMap(({ claims }) => claims.map(({ turn }) => turn))),
  );
  const turns = turnsIn(reversal).filter((turn) => !order.selection.hunks || undone.has(turn));
  await record();
  await log.append([
    {
      type: "reverted",
      turns,
      selection: order.selection,
      include: order.include,
      undos: order.undos,
      files,
      staged: staged.map(({ path, object }) => [path, object]),
      stashes: stashes.length > 0 ? stashes.map(({ sha }) => sha) : undefined,
      hasSkips: skipped.length + conflicts.length > 0 || undefined,
    },
  ]);
  const calm = {
    ...log,
    checkout: unhurried(checkout),
    get fold() {
      return log.fold;
    },
  };
  try {
    const inTheWay = await writeFiles(
      checkout,
      reversal,
      Math.min(...turns.map((turn) => timeline.turns.get(turn)?.clock ?? 0)),
    );
    if (inTheWay.length === 0) await restoreAround(calm, reversal);
    return inTheWay;
  } finally {
    await log.append((await observe(calm, { scope: [checkout.prefix], asksGit: true })).facts);
  }
}

function describe(
  survey: Survey,
  reversal: Reversal | undefined,
  order: Order,
  more: Partial<Details> = {},
): UndoResult {
  const { checkout } = survey;
  const { writes = [], moves = [], staged = [], stashes = [], conflicts = [] } = reversal ?? {};
  const skipped = [
    ...(reversal?.skipped ?? []),
    ...(order.skipConflicts ? conflicts.map(({ path, reason }) => ({ path, reason })) : []),
  ];
  const undone = new Set(
    writes.flatMap(({ owners }) => owners.flatMap(({ claims }) => claims.map(({ turn }) => turn))),
  );
  const turns = reversal
    ? turnsIn(reversal).filter((turn) => !reversal.order.selection.hunks || undone.has(turn))
    : [];
  const details = {
    ...explain(checkout, { turns, files: writes, conflicts, skipped }),
    stashes: stashes.map(({ message }) => message),
    ...more,
  };
  if (reversal?.isOvertaken && isEmpty(reversal)) {
    const where = isStashed(survey, reversal)
      ? "may be in the stash. Bring them back first, or name another turn"
      : "are no longer in the files";
    details.note = `The lines of turn ${turns.join(", ")} ${where}.`;
  }
  const explained = order.explain && { details };
  if (conflicts.length > 0 && !order.skipConflicts)
    return { status: "conflict", paths: forCaller(checkout, pathsOf(conflicts)), ...explained };
  if (!reversal || isEmpty(reversal)) return { status: "nothing", ...explained };
  const paths = forCaller(checkout, [
    ...pathsOf([...writes, ...moves, ...staged]),
    ...moves.map(({ from }) => from),
  ]);
  return {
    status: "done",
    paths,
    skipped: forCaller(checkout, pathsOf(skipped)),
    ...presumedIn(details),
    ...explained,
  };
}
