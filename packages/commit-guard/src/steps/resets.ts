import { groupBy } from "../checkout/files.js";
import { contentKey } from "../snapshot/version.js";
import type { AgentRecord, Edit } from "../state/record.js";

/** Brings settled edits back into play where these edits take HEAD back to before their lines were committed. */
export function reopenEdits(record: AgentRecord, edits: Edit[]): void {
  const moved = edits.flatMap(({ path, headMove }) =>
    headMove ? { path, to: contentKey(headMove.to) } : [],
  );
  if (moved.length === 0) return;
  const editsOf = groupBy(
    record.edits.filter(({ ignored }) => !ignored),
    ({ path }) => path,
  );
  for (const { path, to } of moved) {
    const earlier = editsOf.get(path) ?? [];
    const first = earlier.findIndex(({ reopenAt }) => reopenAt?.includes(to));
    if (first < 0) continue;
    for (const edit of earlier.slice(first)) Object.assign(edit, { settled: undefined, reopenAt: undefined });
    record.bystanders = [...(record.shelved?.splice(0) ?? []), ...record.bystanders];
  }
}
