import type { GitObject } from "@handrail/git-runner";
import { sameObject } from "../../checkout/objects.js";
import type { Sighting } from "../../log/entry.js";
import { contentKey, NO_FILE, sameVersion, UNSEEN, versionOf } from "../../log/version.js";
import { isStep } from "../author.js";
import { changesOf } from "./authors.js";
import { type Change, isStagedByAgent, writesOf } from "./events.js";
import { mayHaveCommitted, mayHaveStaged } from "./evidence.js";
import type { Followed, Look } from "./look.js";

/** How long a merge may take to write its files. */
const MERGE_MS = 5000;

/** One file's sighting, beside its last. */
interface Sightings {
  file: Followed;
  then: Sighting | undefined;
  now: Sighting;
  oldHead: GitObject | null;
  oldIndex: GitObject | null;
}

/** Turns a sighting into a file's events. */
export function follow(file: Followed, now: Sighting, look: Look): void {
  const then = file.isListed ? file.now : undefined;
  const wasLoose = file.now.isIgnored || file.now.inside !== undefined;
  const base = now.was === undefined ? now.head : now.was;
  if (!then && !(wasLoose && !base)) start(file, look.seen.seq);
  if (file.pending && base !== undefined) settle(file, now, look);
  if (now.disk.kind !== "unseen") {
    const [oldHead = null, oldIndex = null] =
      then?.head === undefined ? [base, base] : [then.head, then.index];
    addEvents({ file, then, now, oldHead, oldIndex }, look);
  } else if (!file.isTouched) file.disk = UNSEEN;
}

function addEvents(sightings: Sightings, look: Look): void {
  const { file, then, now, oldHead, oldIndex } = sightings;
  const { undo, nobody, seen } = look;
  const whoever = undo ? { author: look.person, steps: [] } : look.judge(file.path);
  const hasHeadMoved = now.head !== undefined && !sameObject(oldHead, now.head);
  const isOwnCommit = hasHeadMoved && seen.commits !== undefined && mayHaveCommitted(whoever);
  const isStaged = now.index !== undefined && !sameObject(oldIndex, now.index);
  const isRewritten = !file.disk || !sameVersion(file.disk, now.disk);
  const isMerged =
    look.merge === "stopped" && ((isStaged && isRewritten) || (now.isUnmerged === true && !then?.isUnmerged));
  const isAborted = look.merge === "aborted" && now.isUnlisted && file.isOnlyMerged;
  const isBrought = hasHeadMoved && !isOwnCommit && !then && now.isUnlisted;

  const changes: Change[] = [];
  if (!noteUndo(file, now, look)) {
    if (isAborted || isBrought)
      changes.push({ type: "change", author: nobody, from: file.disk, disk: now.disk });
    else changes.push(...changesOf(file, then, now, look));
  }
  noteSources(changes, sightings, isMerged, look);

  if (hasHeadMoved) {
    const isUnseen =
      isOwnCommit &&
      !then &&
      now.isUnlisted &&
      whoever.steps.every(({ writes, command }) => writes === "all" && !command);
    const isUnproven = isUnseen && look.areCommitsAside;
    if (changes.length === 0)
      changes.push({ type: "change", author: isOwnCommit ? whoever.author : look.person });
    Object.assign(changes.at(isOwnCommit ? -1 : 0) as Change, {
      head: versionOf(now.head),
      isOwnCommit,
      isUnproven,
    });
  }
  if (isStaged) {
    const stager = mayHaveStaged(whoever, sameObject(oldIndex, oldHead)) ? whoever.author : look.person;
    const author = isMerged || then?.isUnmerged || isAborted ? nobody : stager;
    file.stagings.push({ author, from: oldIndex, to: now.index ?? null, heads: [oldHead, now.head ?? null] });
  }
  file.events.push(...changes);
  file.disk = now.disk;
  file.isTouched ||= changes.some(({ author }) => isStep(author));
  const isAgents = changes.every(({ author }) => author.kind === "agent" || author.kind === "nobody");
  if (isMerged && !then)
    file.isOnlyMerged = seen.mergedAt !== undefined && (isAgents || isAsMerged(now, seen.mergedAt));
  else file.isOnlyMerged &&= isAgents && !now.isUnlisted;
}

/** Notes that an undo wrote the file, or may have before it was killed. Says whether that explains all. */
function noteUndo(file: Followed, now: Sighting, { undo, undoFiles, seen }: Look): boolean {
  const planned = undoFiles.get(file.path);
  if (!undo || !planned) return false;
  const next = now.stashedAs ? versionOf(now.stashedAs) : now.disk;
  const isAsPlanned = contentKey(planned) === contentKey(next);
  const isUnwritten = file.disk && contentKey(file.disk) === contentKey(next);
  if (!isAsPlanned && (isUnwritten || planned.kind !== "stored" || !("id" in next))) return false;
  const isAll = isAsPlanned && !now.stashedAs;
  file.events.push({
    type: "revert",
    seq: seen.seq,
    undo,
    ...(isAll ? { disk: now.disk } : { disk: planned, seen: next }),
  });
  undo.written.push(file.path);
  if (isAsPlanned) file.disk = planned;
  return isAll;
}

/** A merge writes its message right after its files. */
function isAsMerged({ changedAt = Number.NaN }: Sighting, mergedAt: number): boolean {
  return changedAt <= mergedAt && changedAt > mergedAt - MERGE_MS;
}

/** Notes where the new lines may have come from, other than their author's hand. */
function noteSources(
  changes: Change[],
  { file, then, now, oldHead, oldIndex }: Sightings,
  isMerged: boolean,
  look: Look,
): void {
  const [first, last] = [changes[0], changes.at(-1)];
  if (first && now.wasCheckedOut && sameObject(now.index, now.head)) first.checkedOut = versionOf(now.index);
  if (!last) return;
  const stashed = now.stashed?.map((file) => ({ ...file, stasher: look.stasherOf(file.stash) })) ?? [];
  if (!isStep(last.author)) {
    const applied = stashed.filter((file) => file.applied === "yes");
    if (applied.length > 0) last.parked = applied;
    return;
  }
  if (isMerged) last.merged = now.isUnmerged ? now.disk : versionOf(now.index);
  else if (then?.isUnmerged) look.resolutions.push(last);

  const isPersons = oldIndex && !sameObject(oldIndex, oldHead) && !isStagedByAgent(file, oldIndex.id);
  const staged = isPersons ? [{ base: oldHead, object: oldIndex, isStaged: true as const }] : [];
  if (stashed.length + staged.length > 0) last.parked = [...stashed, ...staged];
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
