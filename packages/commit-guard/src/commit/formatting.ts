import { groupBy, mapFiles } from "../checkout/files.js";
import { readHead } from "../checkout/refs.js";
import { withAgentsLayout } from "../ownership/layout.js";
import type { Plan, PlannedFile } from "../plan/plan.js";
import { Reader } from "../snapshot/reader.js";
import { sameVersion, type Version } from "../snapshot/version.js";
import type { Ledger } from "../state/ledger.js";
import type { Edit } from "../state/record.js";

/**
 * Records what hooks did to the agent's own files, and to the layout of its lines in others, as the agent's. As the person's, a formatter's changes would
 * conflict with the next commit, and with an undo.
 */
export async function recordFormatting(ledger: Ledger, plan: Plan): Promise<void> {
  const { checkout } = ledger;
  const reader = new Reader(ledger, checkout.maxFileBytes);
  const head = await readHead(checkout);
  const editsOf = groupBy((await ledger.read()).edits, ({ path }) => path);
  const found = await mapFiles(plan.files, async ({ path, whole, part }): Promise<Edit[]> => {
    const before = whole ?? part?.version;
    const last = editsOf.get(path)?.at(-1);
    if (!before || last?.owner !== "agent") return [];
    const found = await reader.read(path);
    const after = part ? await agentsShare(ledger, part, found) : found;
    if (sameVersion(before, after)) return [];
    return [{ path, before, after, at: Date.now(), heads: [head, head], owner: "agent", unit: last.unit }];
  });
  if (found.every((edits) => edits.length === 0)) return;
  const record = await ledger.change();
  record.edits = record.edits.concat(found.flat());
}

/** A file that both edited, as it would be had the hooks touched the agent's lines alone. */
async function agentsShare(
  { store }: Ledger,
  { version, lines }: NonNullable<PlannedFile["part"]>,
  found: Version,
): Promise<Version> {
  if (version.kind !== "stored" || found.kind !== "stored" || version.id === found.id) return version;
  const [before, after] = await Promise.all([store.get(version.id), store.get(found.id)]);
  if (!before || !after) return version;
  const owned = lines.filter(({ onDisk }) => onDisk);
  return { ...version, id: await store.put(withAgentsLayout(owned, before, after)) };
}
