import { groupBy, mapFiles } from "../checkout/files.js";
import { within } from "../checkout/paths.js";
import { nestedRootFinder } from "../snapshot/nested.js";
import { Reader } from "../snapshot/reader.js";
import { filesOf, type Snapshot, type SnapshotFile } from "../snapshot/snapshot.js";
import { contentKey, NO_FILE, type Version, versionOf } from "../snapshot/version.js";
import type { Ledger } from "../state/ledger.js";
import type { AgentRecord, Edit } from "../state/record.js";
import type { Look } from "../steps/boundary.js";
import { wholeScope } from "../steps/scope.js";
import { Contents } from "./contents.js";
import { type Replay, replay } from "./replay.js";

/** A file that the record has edits of. */
export interface SurveyedFile extends Replay {
  path: string;
  edits: Edit[];
  /** What is on disk now. */
  version: Version;
}

/** The checkout as it is now, with an owner for every line that the record knows about. */
export interface Survey {
  record: AgentRecord;
  snapshot: Snapshot;
  /** The files that differ from HEAD, by path. */
  dirty: Map<string, SnapshotFile>;
  files: SurveyedFile[];
  /** The submodules and nested repositories in which steps changed something that is still uncommitted. */
  nested: string[];
  contents: Contents;
  /** When a file last changed. */
  changedAt(path: string): Promise<number>;
}

/** Reads the checkout and replays the record. Edits that no longer bear on anything are marked as settled. */
export async function survey(ledger: Ledger, look: Look): Promise<Survey> {
  const { checkout } = ledger;
  const record = await ledger.read();
  const isLeftOut = within(checkout.leaveOut);
  const byPath = groupBy(
    record.edits.filter(({ settled, path }) => !settled && !isLeftOut(path)),
    ({ path }) => path,
  );
  const snapshot = await look(wholeScope(checkout, [...byPath.keys()]), true);
  const isIgnored = within(snapshot.ignored);
  const dirty = new Map([...filesOf(snapshot)].filter(([, { head }]) => head !== undefined));
  const reader = new Reader(ledger, checkout.maxFileBytes);
  const changedAt = async (path: string): Promise<number> =>
    Number((await reader.inspect(path))?.ctimeMs ?? Date.now());

  const nestedRootOf = nestedRootFinder(checkout);
  const nested = new Set<string>();
  const settled: Edit[][] = [];
  await mapFiles(byPath, async ([path, edits]) => {
    const isNested = [edits.at(-1)?.before, edits.at(-1)?.after, dirty.get(path)?.version].some(
      (version) => version?.kind === "nested",
    );
    const root = isNested ? path : await nestedRootOf(path);
    if (root === undefined) return;
    byPath.delete(path);
    if (dirty.has(root)) nested.add(root);
    else settled.push(edits);
  });

  const edits = [...byPath.values()].flat();
  const contents = await Contents.load(ledger, {
    commits: [
      snapshot.head,
      ...edits.flatMap(({ heads, committed }) => (committed ? [...heads, committed] : heads)),
    ],
    paths: [...byPath.keys()],
    versions: [
      ...edits.flatMap(({ parked = [] }) => parked.flatMap(({ base, version }) => [base, version])),
      ...edits.map(({ before }) => before),
      ...[...dirty.values()].flatMap(({ path, head, index }) => [
        versionOf(head),
        byPath.has(path) ? versionOf(index) : NO_FILE,
      ]),
      ...record.bystanders.map(({ base }) => base),
    ],
  });
  const files = await mapFiles(byPath, async ([path, edits]): Promise<SurveyedFile[]> => {
    const head = contents.inCommit(snapshot.head, path);
    if (!dirty.has(path) && !head && isIgnored(path)) return [];
    // The disk is asked too, since git does not report a file that it was told to assume unchanged.
    const found = dirty.get(path)?.version ?? (await reader.read(path));
    const version =
      !dirty.has(path) && found.kind !== "stored"
        ? versionOf(head && { mode: head.mode, id: head.id })
        : found;
    const played = await replay(contents, path, edits, {
      head: snapshot.head,
      version,
      at: await changedAt(path),
    });
    if (
      played.history.isSettled &&
      edits.every(({ awaits, rivals }) => !isOpen(ledger, awaits) && !isOpen(ledger, rivals))
    ) {
      settled.push(edits);
      const heads = played.history.earlierHeads.map((content) => content?.id ?? contentKey(NO_FILE));
      if (heads.length > 0) for (const edit of edits) edit.reopenAt = heads;
    }
    return [{ path, edits, version, ...played }];
  });
  const stillStaged = record.indexOnly?.filter(({ path, mode }) => {
    const file = dirty.get(path);
    return file && file.index?.mode === mode && file.head?.mode !== mode;
  });
  if (settled.length > 0 || stillStaged?.length !== record.indexOnly?.length) await ledger.change();
  record.indexOnly = stillStaged;
  for (const edit of settled.flat()) edit.settled = true;
  return { record, snapshot, dirty, files: files.flat(), nested: [...nested], contents, changedAt };
}

function isOpen({ steps }: Ledger, uids: string[] = []): boolean {
  return steps.some(({ uid }) => uids.includes(uid));
}
