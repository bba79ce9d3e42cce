import type { Checkout } from "../../checkout/checkout.js";
import { forCaller, pathsOf, shown } from "../../checkout/paths.js";
import { withCheckoutLock } from "../../lock/lock.js";
import { wholeConflict } from "../../plan/conflict.js";
import { formatPatch } from "../../plan/patch.js";
import type { Reversal } from "../../plan/plans.js";
import { isEmpty, turnsTakenBack } from "../../plan/undos.js";
import type { Details, UndoPreview, UndoResult } from "../../results.js";
import { explain, presumedIn } from "../details.js";
import { type Survey, withSurvey } from "../survey.js";
import { carryOut } from "./carry-out.js";
import { filesToSee, findReversal, isStashed, type Order } from "./find.js";

/** Shows what {@link revert} would do. */
export function previewUndo(checkout: Checkout, order: Order): Promise<UndoPreview> {
  return withSurvey(checkout, filesToSee(checkout, order), async (survey) => {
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
    withSurvey(checkout, { ...filesToSee(checkout, order), locks }, async (survey) => {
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
  const turns = reversal ? turnsTakenBack(reversal) : [];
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
