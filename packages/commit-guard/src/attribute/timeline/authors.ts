import { objectId } from "../../checkout/objects.js";
import type { Sighting } from "../../log/entry.js";
import { contentKey, hasShrunk, NO_FILE, sameVersion, UNSEEN, type Version } from "../../log/version.js";
import type { Author } from "../author.js";
import type { Change } from "./events.js";
import type { Verdict } from "./evidence.js";
import type { Followed, Look } from "./look.js";

/** The changes of the working file between two sightings, each by one author. */
export function changesOf(file: Followed, then: Sighting | undefined, now: Sighting, look: Look): Change[] {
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
  const isBuilt =
    isIncidental && now.disk.kind !== "absent" && before?.kind !== "stored" && !hasShrunk(before, now.disk);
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
  // An editor shows a file that is not there yet as an empty one.
  const isUnborn = (version: Version, at: number): boolean =>
    at === 0 && file.disk?.kind === "absent" && contentKey(version) === objectId(Buffer.alloc(0));
  const reported = saves.flatMap(({ former: earlier, content }, at): [Author, Version][] => [
    ...(earlier && !isUnborn(earlier, at) ? [[author, modeOf(earlier)] as [Author, Version]] : []),
    [person, modeOf(content)],
  ]);
  if (!former) return reported;
  const isSavedAfter = saves.some(({ content }) => contentKey(content) === contentKey(now.disk));
  return [[person, modeOf(former)], ...(isSavedAfter ? reported.slice(saves.at(-1)?.former ? -2 : -1) : [])];
}
