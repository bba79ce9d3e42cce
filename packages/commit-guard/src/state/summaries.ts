import { join } from "node:path";
import type { Checkout } from "../checkout/checkout.js";
import type { RecordSummary } from "../results.js";
import { readOpenSteps } from "./ledger.js";
import { readRecords } from "./record.js";

/** The records that may have something to show, commit, undo or redo, the most recently active first. */
export async function summarizeRecords(checkout: Checkout): Promise<RecordSummary[]> {
  const [records, steps] = await Promise.all([readRecords(checkout), readOpenSteps(checkout)]);
  // A step that never ended may hide unclaimed changes. It has changed no record yet, so it comes last.
  const open = steps.map(({ record, prefix }) => ({ id: record, prefix, lastActivity: 0 }));
  const changed = records.filter(({ edits, undone }) => edits.length > 0 || undone.length > 0);
  return [...new Map([...open, ...changed].map((each) => [each.id, each])).values()]
    .map(({ id, prefix, lastActivity }) => ({ id, workspace: join(checkout.root, prefix), lastActivity }))
    .sort((a, b) => b.lastActivity - a.lastActivity);
}
