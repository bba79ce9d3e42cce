import { groupBy, mapFiles } from "../checkout/files.js";
import { readHead } from "../checkout/refs.js";
import type { Plan } from "../plan/plan.js";
import { Reader } from "../snapshot/reader.js";
import { sameVersion } from "../snapshot/version.js";
import type { Ledger } from "../state/ledger.js";
import type { Edit } from "../state/record.js";

/**
 * Records what hooks did to the agent's own files as the agent's. As the person's, a formatter's changes would
 * conflict with the next commit, and with an undo.
 */
export async function recordFormatting(ledger: Ledger, plan: Plan): Promise<void> {
  const { checkout } = ledger;
  const reader = new Reader(ledger, checkout.maxFileBytes);
  const head = await readHead(checkout);
  const editsOf = groupBy((await ledger.read()).edits, ({ path }) => path);
  const found = await mapFiles(plan.files, async ({ path, whole: before }): Promise<Edit[]> => {
    const last = editsOf.get(path)?.at(-1);
    if (!before || last?.owner !== "agent") return [];
    const after = await reader.read(path);
    if (sameVersion(before, after)) return [];
    return [{ path, before, after, at: Date.now(), heads: [head, head], owner: "agent", unit: last.unit }];
  });
  if (found.every((edits) => edits.length === 0)) return;
  const record = await ledger.change();
  record.edits = record.edits.concat(found.flat());
}
