import { filesOf, type Snapshot } from "../snapshot/snapshot.js";
import type { IndexChange } from "../state/record.js";

/** The removals and modes that were staged between two snapshots, and that the working files do not show. */
export function indexOnlyBetween(then: Snapshot, now: Snapshot): IndexChange[] {
  if (!then.askedGit) return [];
  const earlier = filesOf(then);
  return now.files.flatMap(({ path, version, head = null, index = null }) => {
    const old = earlier.get(path);
    const oldIndex = old ? (old.index ?? null) : head;
    if (!("mode" in version) || index?.mode === head?.mode || index?.mode === version.mode) return [];
    // Under a file that was clean, a move of HEAD alone makes the index differ.
    const isNew = (old || then.head === now.head) && index?.mode !== oldIndex?.mode;
    return isNew ? [{ path, mode: index?.mode }] : [];
  });
}
