import { findBlobs, sameObject } from "../checkout/objects.js";
import type { Ledger } from "../state/ledger.js";
import type { AgentRecord, Edit } from "../state/record.js";
import { filesOf, type Snapshot } from "./snapshot.js";
import { contentKey, MODE, NO_FILE, type Version, versionOf } from "./version.js";

/** Notes on each edit what the person had parked for its file, in the index or the stash, when the step began. */
export async function noteParked(
  ledger: Ledger,
  record: AgentRecord,
  edits: Edit[],
  then: Snapshot,
  now: Snapshot,
): Promise<void> {
  const own = new Set(record.ownObjects);
  const stashes = then.stashes.filter((stash) => !own.has(stash));
  const files = filesOf(then);
  // A stash's first parent is its base, and its third holds the untracked files.
  const names = (stash: string, path: string): string[] =>
    ["^1", "", "^3"].map((parent) => `${stash}${parent}:${path}`);
  const blobs = await findBlobs(
    ledger.checkout,
    edits.flatMap(({ path }) => stashes.flatMap((stash) => names(stash, path))),
  );

  const idIn = (stash: string, path: string): (string | undefined)[] =>
    names(stash, path).map((name) => blobs.get(name)?.id);
  // A deletion has no content to know it by, so it counts only from a stash that was popped, or that brought a file back.
  const applied = stashes.filter(
    (stash) =>
      !now.stashes.includes(stash) ||
      edits.some(({ path, after }) => {
        const [base, ...stashed] = idIn(stash, path);
        return contentKey(after) !== base && stashed.includes(contentKey(after));
      }),
  );

  for (const edit of edits) {
    const mode = edit.after.kind === "stored" ? edit.after.mode : MODE.file;
    const parked = stashes.flatMap((stash) => {
      const [base, tracked, untracked] = idIn(stash, edit.path);
      const blob = (id: string | undefined): Version => (id ? { kind: "blob", id, mode } : NO_FILE);
      const id = tracked ?? untracked;
      const applies = id ? id !== base : base !== undefined && applied.includes(stash);
      return applies ? [{ base: blob(base), version: blob(id) }] : [];
    });
    const { head = null, index } = files.get(edit.path) ?? {};
    if (index && !sameObject(index, head) && !own.has(index.id) && index.id !== contentKey(edit.before)) {
      parked.push({ base: versionOf(head), version: versionOf(index) });
    }
    if (parked.length > 0) edit.parked = parked;
  }
  const versions = edits.flatMap(({ parked = [] }) => parked.map(({ version }) => version));
  await ledger.store.keepBlobs(versions.flatMap((version) => ("id" in version ? version.id : [])));
}

/** The stashes and staged blobs that appeared between two snapshots. */
export function parkedBetween(then: Snapshot, now: Snapshot): string[] {
  if (!then.askedGit) return [];
  const files = filesOf(then);
  const staged = now.files.flatMap(({ path, head, index }) =>
    index && index.id !== head?.id && index.id !== files.get(path)?.index?.id ? index.id : [],
  );
  return [...staged, ...now.stashes.filter((stash) => !then.stashes.includes(stash))];
}
