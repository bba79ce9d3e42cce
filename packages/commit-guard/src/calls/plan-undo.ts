import { findBlobs, type IndexEntry } from "@handrail/git-runner";
import { ABSENT, type FileState, sameState, splitLines } from "@handrail/worktree-merge";
import { type Content, isText, sameContent } from "../attribute/content.js";
import { type FileLog, writesOf } from "../attribute/events.js";
import type { Author } from "../attribute/line.js";
import { replay } from "../attribute/replay.js";
import { selectedParts } from "../attribute/select.js";
import { type Order, takeBack } from "../attribute/take-back.js";
import { askGit } from "../checkout/checkout.js";
import { mapFiles } from "../checkout/files.js";
import { parentsOf, quotePath, within } from "../checkout/paths.js";
import type { Stash } from "../log/entry.js";
import { contentKey, NO_FILE, UNSEEN, type Version, whyNotKept } from "../log/version.js";
import type { Contents } from "../observe/contents.js";
import { Reader } from "../observe/reader.js";
import { readVersion, stateOf, withEndingsLike } from "../observe/states.js";
import { conflictOf, wholeConflict } from "../plan/conflict.js";
import { planRestaging } from "../plan/restage.js";
import { standingUndos } from "../plan/undos.js";
import type { Conflict, Skip } from "../results.js";
import { filesOf } from "./selection.js";
import { openFiles, type Survey } from "./survey.js";

/** One file to write. */
export interface Write {
  path: string;
  before: FileState;
  after: FileState;
  /** Those that the file last had. */
  permissions?: number;
  /** For the patch of a preview. */
  contents: [Content | null, Content | null];
  owners: Author[];
}

/** A file that is too large to have been stored, and goes back by being renamed. */
export interface Move {
  from: string;
  path: string;
  version: Version;
}

/** How to take some turns back. Paths start at the checkout's root. */
export interface Reversal {
  order: Order;
  writes: Write[];
  moves: Move[];
  staged: IndexEntry[];
  stashes: Stash[];
  conflicts: Conflict[];
  skipped: Skip[];
  /** The files in which there is anything to take back, under every name, and their hunks. */
  held: string[];
  hunks: string[];
  /** Some of the turns' lines have left the disk by another's hand. */
  isOvertaken: boolean;
}

const GONE = "Its earlier content is no longer kept.";
const UNSTAGED =
  "A version that the person had staged cannot go back in the index. `git fsck --lost-found` finds it until git prunes it.";

/** Works out the files, the index and the stash without the order's changes. Writes nothing. */
export async function planReversal(survey: Survey, order: Order): Promise<Reversal> {
  const { timeline, checkout } = survey;
  const { selection, include = [], undos } = order;
  const turns = order.authors.flatMap(({ claims }) => timeline.turns.get(claims[0]?.turn ?? 0) ?? []);
  const paths = new Set([
    ...turns.flatMap((turn) => [...turn.paths]),
    ...timeline.undos.flatMap(({ entry, written }) => (undos?.includes(entry.seq) ? written : [])),
    ...(include.length > 0 ? [...timeline.files.keys()].filter(within(include)) : []),
  ]);
  const isLeftOut = within(checkout.leaveOut);
  const touched = [...paths].flatMap((path) => (isLeftOut(path) ? [] : (timeline.files.get(path) ?? [])));
  const { files, contents } = await openFiles(survey, touched);
  const isNamed = filesOf({ ...selection, paths: selection.paths && [...selection.paths, ...include] });
  const reversal: Reversal = {
    order,
    writes: [],
    moves: [],
    staged: [],
    stashes: [],
    conflicts: [],
    skipped: [],
    held: [],
    hunks: [],
    isOvertaken: false,
  };
  const unstored: Unstored[] = [];
  const reader = new Reader(survey.log);
  const named = files.filter((file) => isNamed(file.paths));
  await mapFiles(named, (file) => planFile({ survey, contents, reader, reversal, unstored }, file));
  await planMoves(survey, reversal, unstored);
  if (undos || selection.hunks) return reversal;

  const isUndone = (turn: number, path: string): boolean =>
    standingUndos(timeline, turn).some(
      ({ isFinished, entry }) => isFinished && !entry.selection.hunks && filesOf(entry.selection)([path]),
    );
  reversal.skipped = reversal.skipped.filter(
    ({ path }) => !turns.every(({ turn }) => isUndone(turn, path)) || within(include)(path),
  );
  const isChosenAt = (path: string) => (author: Author) =>
    author.kind === "agent" &&
    turns.some(({ turn }) => author.claims.some((claim) => claim.turn === turn) && !isUndone(turn, path));
  const isFree = ({ path }: FileLog): boolean =>
    !reversal.conflicts.some((conflict) => conflict.path === path);
  await planIndex(
    survey,
    contents,
    reversal,
    named.flatMap((file) => file.paths.flatMap((path) => timeline.files.get(path) ?? [])).filter(isFree),
    isChosenAt,
  );
  const isMissing = ({ sha }: Stash): boolean => !timeline.stashes.some((stash) => stash.sha === sha);
  const dropped = turns
    .filter(
      ({ turn }) =>
        !standingUndos(timeline, turn).some(({ isFinished, entry }) => isFinished && entry.stashes),
    )
    .flatMap((turn) => turn.dropped.toReversed());
  if (!selection.paths)
    reversal.stashes = [...new Map(dropped.filter(isMissing).map((stash) => [stash.sha, stash])).values()];
  return reversal;
}

/** A file whose present or wanted content is not in the store. */
interface Unstored {
  path: string;
  now: Version;
  wanted: Version;
  reason: string;
}

interface Planning {
  survey: Survey;
  contents: Contents;
  reader: Reader;
  reversal: Reversal;
  unstored: Unstored[];
}

async function planFile(
  { survey, contents, reader, reversal, unstored }: Planning,
  file: FileLog,
): Promise<void> {
  const { log, checkout, timeline } = survey;
  const versions = new Map<string, Version>();
  const load = contents.loaderOf(file, ({ id }, version) => {
    if (version.kind === "stored" || versions.get(id)?.kind !== "stored") versions.set(id, version);
  });
  const weave = await replay(file, load);
  const { inHead, onDisk } = weave;
  const { selection } = reversal.order;
  if (selection.hunks) reversal.hunks.push(...selectedParts(weave, selection).map(({ id }) => id));
  const { clashes, undone, isOvertaken } = takeBack(weave, file.paths, reversal.order);
  reversal.isOvertaken ||= isOvertaken;
  if (clashes.length === 0 && sameContent(onDisk, weave.onDisk)) return;
  reversal.held.push(...file.paths);
  const isIncidental = writesOf(file).findLast(({ author }) => author.kind === "agent")?.isIncidental;
  const whyNot = whyNotKept(file.now.disk, checkout.maxFileBytes);
  if (clashes.length > 0 && (isIncidental || whyNot))
    return void reversal.skipped.push({
      path: file.path,
      reason: whyNot ?? "It is ignored, and has changed again since.",
    });
  reversal.conflicts.push(...clashes.map((clash) => conflictOf(file.path, clash, weave)));

  for (const path of file.paths) {
    const at = (content: Content | null): Content | null =>
      (content?.path ?? path) === path ? content : null;
    const [old, next] = [at(onDisk), at(weave.onDisk)];
    if (sameContent(old, next)) continue;
    const listed = timeline.files.get(path)?.now.disk ?? NO_FILE;
    const now = listed.kind === "blob" ? (await reader.read(path)).disk : listed;
    const before = now.kind === "blob" ? undefined : await readVersion(log, path, now);
    const known = next ? versions.get(next.id) : NO_FILE;
    const sibling =
      before?.kind === "file"
        ? before.content
        : onDisk && (await contents.raw(versions.get(onDisk.id) ?? UNSEEN));
    const after = !next
      ? ABSENT
      : await toWorkingFile({ survey, contents }, path, next, known, sibling ?? undefined);
    // A file that we could not bring back is never overwritten or removed.
    if (!before || !after) {
      const reason = whyNotKept(before ? (known ?? UNSEEN) : now, checkout.maxFileBytes) ?? GONE;
      unstored.push({ path, now, wanted: known ?? UNSEEN, reason });
    } else if (
      now !== listed &&
      (await load(now, inHead))?.id !== old?.id &&
      contents.conversionOf(path) !== "filter"
    ) {
      reversal.conflicts.push(wholeConflict(path, "file"));
    } else if (!sameState(before, after)) {
      const last = [known, ...versions.values()].findLast(
        (version, index) =>
          version?.kind === "stored" && (index === 0 || known?.kind !== "stored") && known?.kind !== "blob",
      );
      reversal.writes.push({
        path,
        before,
        after,
        permissions: last?.kind === "stored" ? last.permissions : undefined,
        contents: [old, next],
        owners: [...undone],
      });
    }
  }
}

/** The very bytes that the file once had, if it had these lines; else the lines with the file's own endings. */
async function toWorkingFile(
  { survey, contents }: Pick<Planning, "survey" | "contents">,
  path: string,
  content: Content,
  known: Version | undefined,
  sibling: Buffer | undefined,
): Promise<FileState | undefined> {
  const { mode, bytes } = content;
  const isAsItIs = ["none", "filter"].includes(contents.conversionOf(path)) || (bytes && !isText(content));
  if (bytes && isAsItIs) return stateOf(mode, bytes);
  // Git takes a file for clean with either line ending, whichever it would write itself.
  if (bytes && known?.kind !== "stored" && sibling?.includes("\n"))
    return stateOf(mode, withEndingsLike(content, sibling));
  const state =
    known && "mode" in known ? await readVersion(survey.log, path, { ...known, mode }) : undefined;
  return state ?? (bytes && stateOf(mode, bytes));
}

/** A file that is too large to store comes back if it was only moved. */
async function planMoves({ checkout }: Survey, reversal: Reversal, unstored: Unstored[]): Promise<void> {
  const settled = new Set<Unstored>();
  for (const source of unstored.filter(
    ({ now, wanted }) => now.kind === "unread" && wanted.kind === "absent",
  )) {
    const { path: from, now: version } = source;
    const place = unstored.find(
      (each) => each.now.kind === "absent" && contentKey(each.wanted) === contentKey(version),
    );
    const isAsLarge = ({ before, after }: Write): boolean =>
      before.kind === "absent" &&
      after.kind === "file" &&
      version.kind === "unread" &&
      after.content.length === version.size;
    const candidates = place ? [] : reversal.writes.filter(isAsLarge);
    const id =
      candidates[0] &&
      (await askGit(checkout, ["hash-object", "--stdin-paths"], { input: `${quotePath(from)}\n` }));
    const write = candidates.find(({ contents }) => contents[1]?.id === id);
    const path = (place ?? write)?.path;
    if (path === undefined) continue;
    reversal.moves.push({ from, path, version });
    reversal.writes = reversal.writes.filter((each) => each !== write);
    settled.add(source).add(place ?? source);
  }
  const kept = new Set(reversal.writes.flatMap(({ path }) => parentsOf(path)));
  // Of an ignored folder whose files were all kept, nothing is lost.
  for (const each of unstored)
    if (!settled.has(each) && !(each.now.kind === "absent" && kept.has(each.path)))
      reversal.skipped.push({ path: each.path, reason: each.reason });
}

async function planIndex(
  { checkout, dirty, log }: Survey,
  contents: Contents,
  reversal: Reversal,
  files: FileLog[],
  isChosenAt: (path: string) => (author: Author) => boolean,
): Promise<void> {
  const staged = files.filter(({ path, stagings }) =>
    stagings.some(({ author }) => isChosenAt(path)(author)),
  );
  const ids = staged.flatMap(({ stagings }) => stagings.flatMap(({ from }) => from?.id ?? []));
  const above = staged.flatMap(({ path }) => parentsOf(path)).map((parent) => `:0:${parent}`);
  const inGit = await findBlobs(checkout.git, [...ids, ...above]);
  const folders = new Set(
    staged.length > 0 ? dirty.filter(({ now }) => now.index).flatMap(({ path }) => parentsOf(path)) : [],
  );
  const textsOf = async (version: Version): Promise<string[] | undefined> => {
    const bytes = version.kind === "absent" ? Buffer.alloc(0) : await contents.raw(version);
    return bytes && splitLines(bytes).map((line) => line.replace(/\r?\n$/, ""));
  };
  const committed = new Set(files.map(({ now }) => now.head?.id));
  const hasOwnLines = async (version: Version, others: Version[]): Promise<boolean> => {
    if (
      committed.has(contentKey(version)) ||
      others.some((other) => contentKey(other) === contentKey(version))
    )
      return false;
    const [own, ...rest] = await Promise.all([version, ...others].map(textsOf));
    const elsewhere = new Set(rest.flat());
    return !own || own.some((text) => !elsewhere.has(text));
  };
  await mapFiles(staged, async (file) => {
    const { path } = file;
    const hasRoom = !folders.has(path) && !parentsOf(path).some((parent) => inGit.has(`:0:${parent}`));
    const kept = new Set(
      (
        await mapFiles(file.stagings, async ({ from }) =>
          from && (await log.store.sizeOf(from.id)) !== undefined ? [from.id] : [],
        )
      ).flat(),
    );
    const canStage = ({ id }: { id: string }): boolean => hasRoom && (inGit.has(id) || kept.has(id));
    const { object, isLost } = await planRestaging(file, isChosenAt(path), { hasOwnLines, canStage });
    if (object !== undefined) reversal.staged.push({ path, object });
    if (isLost) reversal.skipped.push({ path, reason: UNSTAGED });
    if (object !== undefined || isLost) reversal.held.push(path);
  });
}
