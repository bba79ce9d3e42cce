import type { Checkout } from "../checkout/checkout.js";
import { forCaller, within } from "../checkout/paths.js";
import type { UndoPreview, UndoResult } from "../results.js";
import type { Ledger } from "../state/ledger.js";
import { type Change, type Edit, writeRecord } from "../state/record.js";
import { atBoundary } from "../steps/boundary.js";
import { confirmEnclosing } from "../steps/lifecycle.js";
import { takeTurn } from "../turns/turn.js";
import { applyWrites } from "./apply.js";
import { restage } from "./restage.js";
import { planReversal, type Reversal } from "./reversal.js";

/** Shows what {@link undo} would do. */
export function previewUndo(checkout: Checkout, include: string[]): Promise<UndoPreview> {
  return atBoundary(checkout, async (ledger) => {
    const unit = await findUnit(ledger, include);
    const result = unit ? describe(checkout, unit.reversal) : { status: "nothing" as const };
    if (result.status !== "done") return result;
    return { ...result, status: "ready", uncertain: unit?.edits.some(({ uncertain }) => uncertain) ?? false };
  });
}

/** Takes back the agent's last unit. */
export function undo(checkout: Checkout, include: string[]): Promise<UndoResult> {
  return inTurn(checkout, async (ledger) => {
    const unit = await findUnit(ledger, include);
    if (!unit) return { status: "nothing" };
    const record = await ledger.change();
    const interrupted = new Set(record.undoing);
    // Should we die while writing, the next undo must know which files are back already by our doing.
    const undoing = [...interrupted, ...unit.reversal.writes.map(({ path }) => path)];
    await writeRecord(checkout, { ...record, undoing });
    const { result, edits } = await reverse(ledger, unit.reversal);
    if (!edits) return result;

    for (const { path } of edits) interrupted.delete(path);
    const undone: Change[] = [
      ...unit.edits
        .filter(({ path }) => interrupted.has(path))
        .toReversed()
        .map(({ path, before, after }) => ({ path, before: after, after: before })),
      ...edits.map(({ path, before, after }) => ({ path, before, after })),
    ];
    if (undone.length > 0) record.undone.push(undone);
    for (const edit of unit.edits) edit.unit = undefined;
    record.edits = record.edits.concat(edits.map((edit) => ({ ...edit, reversal: true })));
    record.undoing = undefined;
    record.unit++;
    return result;
  });
}

/** Takes back the last undo. */
export function redo(checkout: Checkout): Promise<UndoResult> {
  return inTurn(checkout, async (ledger) => {
    const changes = (await ledger.read()).undone.at(-1);
    if (!changes) return { status: "nothing" };
    const { result, edits } = await reverse(ledger, await planReversal(ledger, changes));
    if (!edits) return result;
    const record = await ledger.change();
    record.undone.pop();
    record.edits = record.edits.concat(edits.map((edit) => ({ ...edit, unit: record.unit })));
    record.unit++;
    return result;
  });
}

function inTurn(checkout: Checkout, work: (ledger: Ledger) => Promise<UndoResult>): Promise<UndoResult> {
  return takeTurn(checkout, (turns) =>
    atBoundary(checkout, async (ledger) => {
      await confirmEnclosing(ledger, turns);
      return work(ledger);
    }),
  );
}

/** The last unit that came to anything, with the unclaimed edits that the caller named. */
async function findUnit(
  ledger: Ledger,
  include: string[],
): Promise<{ edits: Edit[]; reversal: Reversal } | undefined> {
  const [isIncluded, isLeftOut] = [within(include), within(ledger.checkout.leaveOut)];
  const candidates = (await ledger.read()).edits.filter(
    ({ unit, owner, path }) =>
      unit !== undefined && !isLeftOut(path) && (owner === "agent" || isIncluded(path)),
  );
  const units = [...new Set(candidates.map(({ unit }) => unit ?? 0))].sort((a, b) => b - a);
  for (const last of units) {
    const edits = candidates.filter(({ unit, owner }) => unit === last || owner === "unknown");
    const reversal = await planReversal(ledger, edits);
    if (reversal.hadEffect) return { edits, reversal };
  }
  return undefined;
}

/** Carries a reversal out. There are no `edits` after a conflict. */
async function reverse(ledger: Ledger, reversal: Reversal): Promise<{ result: UndoResult; edits?: Edit[] }> {
  if (reversal.conflicts.length > 0) return { result: describe(ledger.checkout, reversal) };
  // First, so that a locked index stops the undo while nothing has changed.
  await restage(ledger.checkout, reversal.restage);
  const outcome = await applyWrites(ledger, reversal.writes);
  if ("conflicts" in outcome) return { result: describe(ledger.checkout, { ...reversal, ...outcome }) };
  (await ledger.change()).lastActivity = Date.now();
  return { result: describe(ledger.checkout, reversal), edits: outcome.edits };
}

function describe(checkout: Checkout, reversal: Reversal): UndoResult {
  const { conflicts, skipped } = reversal;
  if (conflicts.length > 0) return { status: "conflict", paths: forCaller(checkout, conflicts) };
  const paths = [...reversal.writes, ...reversal.restage].map(({ path }) => path);
  if (paths.length === 0 && skipped.length === 0) return { status: "nothing" };
  return { status: "done", paths: forCaller(checkout, paths), skipped: forCaller(checkout, skipped) };
}
