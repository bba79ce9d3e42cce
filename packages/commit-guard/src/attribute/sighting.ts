import { sameObject } from "../checkout/objects.js";
import type { Entry, Seen, Sighting } from "../log/entry.js";
import { contentKey, NO_FILE, sameVersion, UNSEEN, type Version, versionOf } from "../log/version.js";
import {
  type Change,
  type Clean,
  type FileLog,
  isStagedByAgent,
  isStep,
  type Undo,
  writesOf,
} from "./events.js";
import { mayHaveCommitted, type Verdict } from "./evidence.js";
import type { Author } from "./line.js";

/** How long a merge may take to write its files. */
const MERGE_MS = 5000;

/** A file while the log is being read. */
export interface Followed extends FileLog {
  isListed: boolean;
  /** The working file, unless git has yet to say what it was. */
  disk?: Version;
  /** The start that git has yet to fill in, and the change after it. */
  pending?: { clean: Clean; first?: Change; isBornInStep?: boolean };
  /** What editors have reported since the last sighting. */
  saves: Extract<Entry, { type: "saved" }>[];
}

/** What is known of one look as a whole. */
export interface Look {
  seen: Entry<Seen>;
  judge(path: string, changedAt?: number): Verdict;
  person: Author;
  nobody: Author;
  undo: Undo | undefined;
  undoFiles: Map<string, Version>;
  isFirstWithGit: boolean;
  merge: "stopped" | "aborted" | undefined;
  /** Takes the changes that belong to a merge, if that is ever committed. */
  resolutions: Change[];
  wasIgnored(path: string): boolean;
  /** Whether a new file with this content can have come from a file in sight. */
  hasDeparted(key: string): boolean;
  isAgentsStash(sha: string): boolean;
  isLastSighting(path: string, until: number): boolean;
}

/** Turns a sighting into a file's events. */
export function follow(file: Followed, now: Sighting, look: Look): void {
  const then = file.isListed ? file.now : undefined;
  const wasLoose = file.now.isIgnored || file.now.inside !== undefined;
  const base = now.was === undefined ? now.head : now.was;
  if (!then && !(wasLoose && !base)) start(file, look.seen.seq);
  if (file.pending && base !== undefined) settle(file, now, look);
  if (now.disk.kind === "unseen") {
    if (!file.isTouched) file.disk = UNSEEN;
    return;
  }
  const [oldHead = null, oldIndex = null] = then?.head === undefined ? [base, base] : [then.head, then.index];
  const hasHeadMoved = now.head !== undefined && !sameObject(oldHead, now.head);
  const planned = look.undoFiles.get(file.path);
  const whoever = look.undo ? { author: look.person, steps: [] } : look.judge(file.path);
  const isOwnCommit = hasHeadMoved && look.seen.commits !== undefined && mayHaveCommitted(whoever);

  const isStaged = now.index !== undefined && !sameObject(oldIndex, now.index);
  const isRewritten = !file.disk || !sameVersion(file.disk, now.disk);
  const isMerged =
    look.merge === "stopped" && ((isStaged && isRewritten) || (now.isUnmerged && !then?.isUnmerged));
  const isAborted = look.merge === "aborted" && now.isUnlisted && file.isOnlyMerged;
  const isBrought = hasHeadMoved && !isOwnCommit && !then && now.isUnlisted;
  const changes: Change[] = [];
  if (look.undo && planned && contentKey(planned) === contentKey(now.disk)) {
    file.events.push({ type: "revert", undo: look.undo, from: file.disk, disk: now.disk });
    look.undo.written.push(file.path);
  } else if (isAborted || isBrought)
    changes.push({ type: "change", author: look.nobody, from: file.disk, disk: now.disk });
  else changes.push(...changesOf(file, then, now, look));

  const last = changes.at(-1);
  if (last && isStep(last.author)) {
    if (isMerged) last.merged = now.isUnmerged ? now.disk : versionOf(now.index);
    else if (then?.isUnmerged) look.resolutions.push(last);
    const stashed = now.stashed?.filter(({ stash }) => !look.isAgentsStash(stash)) ?? [];
    const isPersons = oldIndex && !sameObject(oldIndex, oldHead) && !isStagedByAgent(file, oldIndex.id);
    const staged = isPersons ? [{ base: oldHead, object: oldIndex, isStaged: true as const }] : [];
    if (stashed.length + staged.length > 0) last.parked = [...stashed, ...staged];
  }
  if (now.wasCheckedOut && changes[0] && sameObject(now.index, now.head))
    changes[0].checkedOut = versionOf(now.index);
  if (hasHeadMoved) {
    if (changes.length === 0)
      changes.push({ type: "change", author: isOwnCommit ? whoever.author : look.person });
    Object.assign(changes.at(isOwnCommit ? -1 : 0) as Change, { head: versionOf(now.head), isOwnCommit });
  }
  if (isStaged) {
    const author = isMerged || then?.isUnmerged || isAborted ? look.nobody : whoever.author;
    file.stagings.push({ author, from: oldIndex, to: now.index ?? null, heads: [oldHead, now.head ?? null] });
  }
  file.events.push(...changes);
  file.disk = now.disk;
  const isAgents = changes.every(({ author }) => author.kind === "agent" || author.kind === "nobody");
  // A merge writes only files that were clean, and its message right after them.
  const sinceWritten = (look.seen.mergedAt ?? Number.NaN) - (now.changedAt ?? Number.NaN);
  if (isMerged && !then)
    file.isOnlyMerged =
      sinceWritten >= 0 ? isAgents || sinceWritten < MERGE_MS : isAgents && sinceWritten < 0;
  else file.isOnlyMerged &&= isAgents && !now.isUnlisted;
  file.isTouched ||= changes.some(({ author }) => isStep(author));
}

/** A file that was not listed was as HEAD had it. What that is, only git can say. */
function start(file: Followed, seq: number): void {
  file.pending = { clean: { type: "clean", seq } };
  file.events.push(file.pending.clean);
  file.disk = undefined;
}

function settle(file: Followed, now: Sighting, { person, isFirstWithGit }: Look): void {
  const { clean, first, isBornInStep } = file.pending ?? {};
  let version = versionOf(now.was === undefined ? now.head : now.was);
  file.pending = undefined;
  // HEAD may have taken a step's lines before git was ever asked.
  const isInHead = ({ author, disk }: Change): boolean =>
    isStep(author) && contentKey(disk ?? NO_FILE) === now.head?.id;
  if (
    clean &&
    first?.disk &&
    isFirstWithGit &&
    !sameVersion(first.disk, version) &&
    writesOf(file).some(isInHead)
  ) {
    if (first.disk.kind === "stored")
      clean.guess = { kind: "blob", id: first.disk.id, mode: first.disk.mode };
    else if (first.disk.kind === "absent") version = NO_FILE;
    file.events.push({ type: "change", author: person, head: versionOf(now.head) });
  }
  if (clean) clean.version = version;
  file.disk ??= version;
  if (!first?.disk) return;
  first.from = version;
  if (sameVersion(version, first.disk) || (version.kind === "absent" && !isBornInStep))
    first.author = { ...person, seq: first.author.seq, at: first.author.at };
}

/** The changes of the working file between two sightings, each by one author. */
function changesOf(file: Followed, then: Sighting | undefined, now: Sighting, look: Look): Change[] {
  const { path } = file;
  const wasIgnored = !now.head && (file.now.isIgnored === true || look.wasIgnored(path));
  const exposes = wasIgnored && now.head !== undefined && !now.isIgnored && now.disk.kind !== "absent";
  if (file.disk && sameVersion(file.disk, now.disk) && !exposes) return [];
  const hasMoved =
    file.disk?.kind === "absent" && isOlder(now, look.judge(path)) && look.hasDeparted(contentKey(now.disk));
  const verdict = look.judge(path, hasMoved || exposes ? undefined : now.changedAt);
  const { author, steps } = verdict;
  const isNamed = steps.some((step) => step.names(path));
  const isIncidental = (now.isIgnored || wasIgnored) && !isNamed && !exposes;
  const changes: Change[] = [];
  let from = file.disk;
  const add = (by: Author, disk: Version): Change => {
    const change: Change = { type: "change", author: by, from, disk, changedAt: now.changedAt, isIncidental };
    from = disk;
    changes.push(change);
    return change;
  };
  const isKnown = then?.disk.kind !== "unseen" && (then !== undefined || !(wasIgnored || now.isIgnored));
  const before = steps.length > 0 ? formerVersion(file, now, verdict, { isKnown, hasMoved }) : from;
  // What a build makes or grows among the ignored files is not work to take back.
  const isBuilt = isIncidental && now.disk.kind !== "absent" && before?.kind !== "stored";
  if (steps.length === 0 || isBuilt) add(look.person, now.disk);
  else {
    if (before && (before !== from || before.kind === "unseen")) add(look.person, before);
    for (const [by, version] of waypoints(file, now, verdict, look)) add(by, version);
    if (!from || !sameVersion(from, now.disk) || exposes) add(author, now.disk).exposes = exposes;
  }
  if (file.pending && !file.pending.first)
    Object.assign(file.pending, {
      first: changes[0],
      isBornInStep: steps.length > 0 && !isOlder(now, verdict),
    });
  return changes;
}

function clockOf({ steps }: Verdict): number {
  return Math.min(...steps.map(({ clock }) => clock));
}

function isOlder({ bornAt }: Sighting, verdict: Verdict): boolean {
  return bornAt !== undefined && bornAt < clockOf(verdict);
}

/** What a file held when the steps began, as far as its times tell. */
function formerVersion(
  { disk, isListed }: Followed,
  now: Sighting,
  verdict: Verdict,
  { isKnown, hasMoved }: { isKnown: boolean; hasMoved: boolean },
): Version | undefined {
  if (now.disk.kind === "absent") return isKnown ? disk : UNSEEN;
  const isUntouched = (now.changedAt ?? Number.POSITIVE_INFINITY) < clockOf(verdict);
  if (!isKnown)
    return isUntouched ? now.disk : now.bornAt === undefined || isOlder(now, verdict) ? UNSEEN : NO_FILE;
  // A new file that is older than the step was moved here. If no file in sight went away, it came from elsewhere.
  if (disk?.kind === "absent") return isOlder(now, verdict) && !hasMoved ? UNSEEN : disk;
  // Git may have been told to overlook it.
  return !isListed && isUntouched && (!disk || contentKey(disk) !== contentKey(now.disk)) ? now.disk : disk;
}

/** The contents that an editor or a host reported between two sightings, with the author of each. */
function waypoints(
  file: Followed,
  now: Sighting,
  { author, steps }: Verdict,
  look: Look,
): [Author, Version][] {
  const { person } = look;
  const host = steps.find(({ former }) => former.has(file.path));
  if (host?.end && !look.isLastSighting(file.path, host.end.seq)) return [[person, now.disk]];
  const former = host?.former.get(file.path);
  // An editor's own agent saves its edit between its two hooks.
  const isToolsOwn = ({ content, at }: Followed["saves"][number]): boolean =>
    contentKey(content) === contentKey(now.disk) &&
    author.kind === "agent" &&
    steps.some(
      ({ writes, key, end }) => writes === "paths" && key && !end?.hasFailed && at >= (end?.startedAt ?? 0),
    );
  const modeOf = (version: Version): Version =>
    version.kind === "stored" && now.disk.kind === "stored" ? { ...now.disk, id: version.id } : version;
  const saves = file.saves.filter((save) => save.isRestored || !isToolsOwn(save));
  const reported = saves.flatMap(({ former: earlier, content }): [Author, Version][] => [
    ...(earlier ? [[author, modeOf(earlier)] as [Author, Version]] : []),
    [person, modeOf(content)],
  ]);
  if (!former) return reported;
  const isSavedAfter = saves.some(({ content }) => contentKey(content) === contentKey(now.disk));
  return [[person, modeOf(former)], ...(isSavedAfter ? reported.slice(saves.at(-1)?.former ? -2 : -1) : [])];
}
