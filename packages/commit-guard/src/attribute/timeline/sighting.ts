import type { GitObject } from "@handrail/git-runner";
import { sameObject } from "../../checkout/objects.js";
import type { Sighting } from "../../log/entry.js";
import { contentKey, sameVersion, UNSEEN, versionOf } from "../../log/version.js";
import { isStep } from "../author.js";
import { changesOf } from "./authors.js";
import { type Change, isStagedByAgent } from "./events.js";
import { mayHaveCommitted, mayHaveStaged, type Verdict } from "./evidence.js";
import type { Followed, Look } from "./look.js";
import { settle, start } from "./start.js";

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

/** What git has done to a file between two sightings, and who may have asked for it. */
interface Moves {
  verdict: Verdict;
  hasHeadMoved: boolean;
  isOwnCommit: boolean;
  isStaged: boolean;
  /** A merge that has stopped wrote it, or one that was aborted put it back. */
  isMerged: boolean;
  isAborted: boolean;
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
  const { file, then, now } = sightings;
  const moves = movesOf(sightings, look);
  const isUndos = noteUndo(file, now, look);
  const isNobodys = moves.isAborted || (moves.hasHeadMoved && !moves.isOwnCommit && !then && now.isUnlisted);
  const changes: Change[] = [];
  if (!isUndos && isNobodys)
    changes.push({ type: "change", author: look.nobody, from: file.disk, disk: now.disk });
  else if (!isUndos) changes.push(...changesOf(file, then, now, look));
  noteSources(changes, sightings, moves.isMerged, look);
  if (moves.hasHeadMoved) noteHeadMove(changes, sightings, moves, look);
  if (moves.isStaged) noteStaging(sightings, moves, look);

  file.events.push(...changes);
  file.disk = now.disk;
  file.isTouched ||= changes.some(({ author }) => isStep(author));
  const isAgents = changes.every(({ author }) => author.kind === "agent" || author.kind === "nobody");
  const { mergedAt } = look.seen;
  if (moves.isMerged && !then)
    file.isOnlyMerged = mergedAt !== undefined && (isAgents || isAsMerged(now, mergedAt));
  else file.isOnlyMerged &&= isAgents && !now.isUnlisted;
}

function movesOf({ file, then, now, oldHead, oldIndex }: Sightings, look: Look): Moves {
  const verdict = look.undo ? { author: look.person, steps: [] } : look.judge(file.path);
  const hasHeadMoved = now.head !== undefined && !sameObject(oldHead, now.head);
  const isStaged = now.index !== undefined && !sameObject(oldIndex, now.index);
  const isRewritten = !file.disk || !sameVersion(file.disk, now.disk);
  const isNewlyUnmerged = now.isUnmerged === true && !then?.isUnmerged;
  return {
    verdict,
    hasHeadMoved,
    isOwnCommit: hasHeadMoved && look.seen.commits !== undefined && mayHaveCommitted(verdict),
    isStaged,
    isMerged: look.merge === "stopped" && ((isStaged && isRewritten) || isNewlyUnmerged),
    isAborted: look.merge === "aborted" && now.isUnlisted === true && file.isOnlyMerged === true,
  };
}

/** A step's own commit comes after its changes, and anyone else's before them. */
function noteHeadMove(
  changes: Change[],
  { then, now }: Sightings,
  { verdict, isOwnCommit }: Moves,
  look: Look,
): void {
  const saidNothing = verdict.steps.every(({ writes, command }) => writes === "all" && !command);
  const isUnproven = isOwnCommit && !then && now.isUnlisted && saidNothing && look.areCommitsAside;
  if (changes.length === 0)
    changes.push({ type: "change", author: isOwnCommit ? verdict.author : look.person });
  Object.assign(changes.at(isOwnCommit ? -1 : 0) as Change, {
    head: versionOf(now.head),
    isOwnCommit,
    isUnproven,
  });
}

function noteStaging({ file, then, now, oldHead, oldIndex }: Sightings, moves: Moves, look: Look): void {
  const stager = mayHaveStaged(moves.verdict, sameObject(oldIndex, oldHead))
    ? moves.verdict.author
    : look.person;
  const author = moves.isMerged || moves.isAborted || then?.isUnmerged ? look.nobody : stager;
  file.stagings.push({ author, from: oldIndex, to: now.index ?? null, heads: [oldHead, now.head ?? null] });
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
  undo.isInDoubt ||= !isAll;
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
