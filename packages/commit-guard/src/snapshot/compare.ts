import { mapFiles } from "../checkout/files.js";
import { readHeadMove } from "../checkout/objects.js";
import { within } from "../checkout/paths.js";
import { onlyCommittedSince } from "../checkout/refs.js";
import type { Ledger } from "../state/ledger.js";
import type { Edit } from "../state/record.js";
import { isBefore, Reader } from "./reader.js";
import { filesOf, type Scope, type Snapshot } from "./snapshot.js";
import { contentKey, NO_FILE, sameVersion, type Version, versionOf } from "./version.js";

/** The edits that lie between two snapshots of a scope, of which `now` was just taken. */
export async function compare(ledger: Ledger, scope: Scope, then: Snapshot, now: Snapshot): Promise<Edit[]> {
  const { checkout } = ledger;
  const heads: Edit["heads"] = [then.head, now.head];
  const moves = (await readHeadMove(checkout, heads, scope.paths)) ?? new Map<string, never>();
  const onlyCommitted = moves.size > 0 && (await onlyCommittedSince(checkout, then.reflog));
  const [oldFiles, newFiles] = [filesOf(then), filesOf(now)];
  const [wasIgnored, isIgnored] = [within(then.ignored), within(now.ignored)];
  const [isInScope, isLeftOut] = [within(scope.paths), within(scope.leaveOut)];
  const named = new Set(scope.named ? scope.paths : []);
  const reader = new Reader(ledger, scope.maxFileBytes);
  const at = Date.now();

  const editOf = async (path: string): Promise<Edit[]> => {
    const move = moves.get(path);
    const tracked = move ? move.from : newFiles.get(path)?.head;
    const listed = oldFiles.get(path)?.version;
    const after = newFiles.get(path)?.version ?? (await reader.read(path));
    const isLoose = !tracked && !oldFiles.get(path)?.index && !newFiles.get(path)?.index;
    const exposed = wasIgnored(path) && !isIgnored(path) && after.kind !== "absent" && !tracked;
    const ignored = isLoose && wasIgnored(path) && !exposed && !named.has(path);
    let before = listed ?? (then.askedGit ? versionOf(tracked) : NO_FILE);
    if (!listed && exposed) before = await beforeExposure(reader, path, after, then.clock);
    const edit: Edit = { path, before, after, at, heads, owner: "unknown" };
    const headMove = move && { from: versionOf(move.from), to: versionOf(move.to) };
    const { index: staged, head: base } = oldFiles.get(path) ?? {};
    const holders = [base?.id, move?.to?.id, newFiles.get(path)?.index?.id];
    if (staged && after.kind !== "nested" && !holders.includes(staged.id))
      edit.unstaged = { base: versionOf(base), version: versionOf(staged) };
    if (sameVersion(before, after) && !exposed)
      return edit.unstaged || (headMove && newFiles.has(path))
        ? [{ ...edit, headMove, untouched: true }]
        : [];
    // What a build makes or grows among the ignored files is not work to take back.
    if (isIgnored(path) && !named.has(path) && isLoose) {
      if (!listed || (before.kind === "unread" && after.kind !== "absent")) return [];
    }
    if (headMove && !onlyCommitted) edit.headMove = headMove;
    return [{ ...edit, ...(exposed && { exposed }), ...(ignored && { ignored, settled: true }) }];
  };

  // A file that the step both changed and committed is clean in both snapshots.
  const paths = new Set([...oldFiles.keys(), ...newFiles.keys(), ...(onlyCommitted ? moves.keys() : [])]);
  const edits = (
    await mapFiles(
      [...paths].filter((path) => isInScope(path) && !isLeftOut(path)),
      editOf,
    )
  ).flat();
  await markArrivals(
    reader,
    edits.filter(({ untouched }) => !untouched),
    then.clock,
  );

  // What was ignored and not stored cannot be brought back, and an undo must say so.
  const unstored = then.ignored.filter((path) => !oldFiles.has(path) && !isIgnored(path) && isInScope(path));
  const lost = await mapFiles(unstored, async (path): Promise<Edit[]> => {
    if (await reader.inspect(path)) return [];
    return [
      {
        path,
        before: { kind: "unseen" },
        after: NO_FILE,
        at,
        heads,
        owner: "unknown",
        ignored: true,
        settled: true,
      },
    ];
  });
  return edits.concat(lost.flat());
}

/** What a file held while it was in an ignored folder, as far as its times tell. */
async function beforeExposure(reader: Reader, path: string, now: Version, clock: number): Promise<Version> {
  const stats = await reader.inspect(path);
  if (stats && isBefore(stats.ctimeNs, clock)) return now;
  return stats?.birthtimeNs && !isBefore(stats.birthtimeNs, clock) ? NO_FILE : { kind: "unseen" };
}

/** A new file that is older than the step was moved here. If no watched file went away, it came from elsewhere. */
async function markArrivals(reader: Reader, edits: Edit[], clock: number): Promise<void> {
  const departed = new Set(edits.map(({ before }) => contentKey(before)));
  const arrived = new Set(edits.map(({ after }) => contentKey(after)));
  if (edits.some(({ before, after }) => after.kind === "absent" && !arrived.has(contentKey(before)))) return;
  const isNew = ({ before, after }: Edit): boolean =>
    before.kind === "absent" && after.kind !== "nested" && !departed.has(contentKey(after));
  await mapFiles(edits.filter(isNew), async (edit) => {
    const born = (await reader.inspect(edit.path))?.birthtimeNs;
    if (born && isBefore(born, clock)) edit.before = { kind: "unseen" };
  });
}
