import { join } from "node:path";
import type { StatusReport } from "@handrail/git-runner";
import { inspect, mapFiles, together } from "../checkout/files.js";
import { compareCommits, sameObject } from "../checkout/objects.js";
import { within } from "../checkout/paths.js";
import type { Seen, Sighting } from "../log/entry.js";
import type { Log } from "../log/log.js";
import { contentKey, gitModeOf, sameVersion, versionOf } from "../log/version.js";
import { readFiles, type View } from "./files.js";
import { findMatchedSince } from "./index-file.js";
import { Reader } from "./reader.js";
import { findLastHolder, readOwnCommits } from "./refs.js";
import { noteStashed, noteStashedSinceUndo, readStashes } from "./stash.js";

/** Whether these paths can be watched without git. Only git can tell cheaply what in a folder or a large file is clean. */
export async function areSmallFiles(log: Log, paths: string[]): Promise<boolean> {
  const reader = new Reader(log);
  const stats = await mapFiles(paths, (path) => reader.inspect(path));
  return !stats.some((each) => each && (each.isDirectory() || each.size > log.checkout.maxFileBytes));
}

/** Reads these files, without git. */
export async function lookAtFiles(log: Log, paths: string[], clock: number): Promise<Seen> {
  const reader = new Reader(log, clock);
  const files = await mapFiles(new Set(paths), async (path): Promise<Seen["files"]> => {
    const [then, now] = [log.fold.files.get(path), await reader.read(path)];
    return then && sameVersion(then.disk, now.disk) ? [] : [[path, now]];
  });
  return { type: "seen", files: files.flat() };
}

/** Asks git what differs from HEAD, and reads that. `clock` was read before, so that no file is born between the two. */
export async function lookWithGit(log: Log, view: View, clock: number): Promise<Seen> {
  const { checkout, fold, store } = log;
  const { runner, signal, gitDir } = checkout;
  const [report, [stashes, mergeHead]] = await together(
    runner().statusReport({ paths: view.scope, ignored: true, signal }),
    Promise.all([readStashes(checkout), inspect(join(gitDir, "MERGE_HEAD"))]),
  );
  const found = await readFiles(log, new Reader(log, clock), report, view);
  const commits = await noteHeadMove(log, report, view, found);
  const files = [...found].filter(([path, now]) => !sameSighting(fold.files.get(path), now));

  const rewritten = new Map(
    files.filter(([path, now]) => {
      const before = fold.files.get(path)?.disk ?? versionOf(now.head);
      return !now.isIgnored && !sameVersion(before, now.disk);
    }),
  );
  const isDirty = (path: string): boolean => found.has(path) && !found.get(path)?.isUnlisted;
  await noteStashed(log, rewritten, { stashes, isDirty });
  await noteStashedSinceUndo(log, new Map(files), stashes);
  if (report.head !== null) await noteCheckouts(log, report.head, rewritten);
  // A step could drop a version that is only staged, and prune it in one go.
  await store.keepBlobs(
    files.flatMap(([, { disk, head, index }]) =>
      index && index.id !== head?.id && index.id !== contentKey(disk) ? index.id : [],
    ),
  );
  const isMerging = mergeHead !== undefined || report.entries.some(({ kind }) => kind === "unmerged");
  const message = isMerging ? await inspect(join(gitDir, "MERGE_MSG")) : undefined;
  const isSameStash = stashes.map(({ sha }) => sha).join() === fold.stashes.map(({ sha }) => sha).join();
  return {
    type: "seen",
    head: report.head,
    commits,
    stashes: isSameStash ? undefined : stashes,
    isMerging: isMerging || undefined,
    mergedAt: message && Number(message.ctimeMs),
    files,
  };
}

function sameSighting(then: Sighting | undefined, now: Sighting): boolean {
  return (
    then?.head !== undefined &&
    !now.isUnlisted &&
    then.stat === now.stat &&
    sameVersion(then.disk, now.disk) &&
    gitModeOf(then.disk) === gitModeOf(now.disk) &&
    sameObject(then.head, now.head) &&
    sameObject(then.index, now.index) &&
    then.isIgnored === now.isIgnored &&
    then.isUnmerged === now.isUnmerged
  );
}

/** Notes what HEAD held before it moved, and gives the commits if a step may have made them. */
async function noteHeadMove(
  { checkout, fold }: Log,
  { head, branch }: StatusReport,
  { scope }: View,
  found: Map<string, Sighting>,
): Promise<string[] | undefined> {
  const isGone = ([path, now]: [string, Sighting]): boolean =>
    now.disk.kind === "absent" && now.head === null && fold.files.get(path)?.disk.kind === "stored";
  // Before git was first asked, only a file that has left HEAD shows that HEAD has moved.
  const from =
    fold.head === undefined ? await findLastHolder(checkout, [...found].find(isGone)?.[0]) : fold.head;
  if (from === undefined || from === head) return undefined;
  const step = fold.steps.find(({ asksGit }) => asksGit);
  const commits =
    step && head ? await readOwnCommits(checkout, { from, to: head, branch }, step.clock) : undefined;
  const fresh = [...found].filter(
    ([path, now]) => !now.isIgnored && fold.files.get(path)?.head === undefined,
  );
  const moves = await compareCommits(checkout, [from, head], commits ? scope : fresh.map(([path]) => path));
  const isLeftOut = within(checkout.leaveOut);
  for (const [path, { before, after }] of moves) {
    if (fold.files.get(path)?.head !== undefined || isLeftOut(path) || !(commits || found.has(path)))
      continue;
    // A file that a step both changed and committed is clean before and after.
    const sighting = found.get(path) ?? {
      disk: versionOf(after),
      head: after,
      index: after,
      isUnlisted: true,
    };
    found.set(path, { ...sighting, was: before });
  }
  return commits;
}

/** To discard a file's changes and write others looks like editing them, but for the mark that it leaves in the index. */
async function noteCheckouts(
  { checkout, fold }: Log,
  head: string,
  rewritten: Map<string, Sighting>,
): Promise<void> {
  const suspects = [...rewritten].filter(([path, now]) => {
    const then = fold.files.get(path);
    const isSameEntry = now.index && sameObject(now.index, then?.index ?? now.head);
    return then && isSameEntry && !now.isUnlisted && contentKey(then.disk) !== now.index?.id;
  });
  const since = new Map(
    suspects.map(([path]) => [path, fold.files.get(path)?.changedAt ?? Number.POSITIVE_INFINITY]),
  );
  const matched = new Set(await findMatchedSince(checkout, head, since));
  for (const [path, now] of suspects) if (matched.has(path)) now.wasCheckedOut = true;
}
