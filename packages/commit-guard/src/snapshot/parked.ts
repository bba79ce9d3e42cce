import { findBlobs, readHeadMove, sameObject, type TreeChange } from "../checkout/objects.js";
import type { Ledger } from "../state/ledger.js";
import type { AgentRecord, Edit, Parked } from "../state/record.js";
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
  // A deletion or a mode has no content to know it by, so it is sure only from a stash that was popped, or that brought a file back.
  const applied = stashes.filter(
    (stash) =>
      !now.stashes.includes(stash) ||
      edits.some(({ path, after }) => {
        const [base, ...stashed] = idIn(stash, path);
        return contentKey(after) !== base && stashed.includes(contentKey(after));
      }),
  );

  const suspects = stashes.filter((stash) =>
    edits.some(({ path, before, after }) => idIn(stash, path)[0] && gitModeOf(before) !== gitModeOf(after)),
  );
  const changesIn = await readPresentStashes(ledger, suspects, now);

  for (const edit of edits) {
    const mode = edit.after.kind === "stored" ? edit.after.mode : MODE.file;
    const parked = stashes.flatMap((stash): Parked[] => {
      const { from, to } = changesIn.get(stash)?.get(edit.path) ?? {};
      if (from && from.mode !== to?.mode && to?.mode === gitModeOf(edit.after)) {
        const doubtful = !applied.includes(stash) || undefined;
        return [{ base: versionOf(from), version: versionOf(to), doubtful }];
      }
      const [base, tracked, untracked] = idIn(stash, edit.path);
      const blob = (id: string | undefined): Version => (id ? { kind: "blob", id, mode } : NO_FILE);
      const id = tracked ?? untracked;
      const applies = id ? id !== base : base !== undefined && applied.includes(stash);
      return applies ? [{ base: blob(base), version: blob(id) }] : [];
    });
    const { head = null, index } = files.get(edit.path) ?? {};
    const isStaged = index && !sameObject(index, head) && index.id !== contentKey(edit.before);
    if (isStaged && !stagedByAgent(record, index.id))
      parked.push({ base: versionOf(head), version: versionOf(index) });
    if (parked.length > 0) edit.parked = parked;
  }
  const versions = edits.flatMap(({ parked = [] }) => parked.map(({ version }) => version));
  await ledger.store.keepBlobs(versions.flatMap((version) => ("id" in version ? version.id : [])));
}

function gitModeOf(version: Version): string | undefined {
  if (version.kind === "blob") return version.mode;
  return "mode" in version ? (version.gitMode ?? version.mode) : undefined;
}

/** What each stash changes, for those that may have been applied: they are gone, or all their files are dirty. */
async function readPresentStashes(
  { checkout }: Ledger,
  stashes: string[],
  now: Snapshot,
): Promise<Map<string, Map<string, TreeChange>>> {
  const dirty = filesOf(now);
  const present = new Map<string, Map<string, TreeChange>>();
  for (const stash of stashes) {
    const changes = await readHeadMove(checkout, [`${stash}^1`, stash], [checkout.prefix]);
    if (changes && (!now.stashes.includes(stash) || [...changes.keys()].every((path) => dirty.has(path))))
      present.set(stash, changes);
  }
  return present;
}

/** The staged blobs that are neither in HEAD nor on disk, which a step could drop and prune in one go. */
export function onlyStaged({ files }: Snapshot): string[] {
  return files.flatMap(({ version, head, index }) =>
    index && index.id !== head?.id && index.id !== contentKey(version) ? index.id : [],
  );
}

/** Whether a step staged this blob, other than by bringing the person's back, as `git stash pop --index` does. */
export function stagedByAgent({ ownObjects, edits }: AgentRecord, id: string): boolean {
  return (
    ownObjects.includes(id) && !edits.some(({ unstaged }) => unstaged && contentKey(unstaged.version) === id)
  );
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
