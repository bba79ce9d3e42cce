import { parentsOf } from "../../checkout/paths.js";
import type { Entry, Saved, Seen } from "../../log/entry.js";
import { contentKey, NO_FILE, sameVersion, type Version, versionOf } from "../../log/version.js";
import type { Author } from "../author.js";
import type { Change, Clean, FileLog, Stasher, Timeline, Undo } from "./events.js";
import { judgeOf, type Step, type Verdict } from "./evidence.js";

/** A file while the log is being read. */
export interface Followed extends FileLog {
  isListed: boolean;
  /** The working file, unless git has yet to say what it was. */
  disk?: Version;
  /** The start that git has yet to fill in, and the change after it. */
  pending?: { clean: Clean; first?: Change; isBornInStep?: boolean };
  /** What editors have reported since the last sighting. */
  saves: Entry<Saved>[];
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
  /** The new commits only add files, or stand beside other changes that were not committed. */
  areCommitsAside: boolean;
  merge: "stopped" | "aborted" | undefined;
  /** Takes the changes that belong to a merge, if that is ever committed. */
  resolutions: Change[];
  wasIgnored(path: string): boolean;
  /** Whether a new file with this content can have come from a file in sight. */
  hasDeparted(key: string): boolean;
  stasherOf(sha: string): Stasher | undefined;
  /** Whether no later look sees a path before the entry `until`. */
  isLastSighting(path: string, until: number): boolean;
}

/** The log as far as it has been read. */
export interface Reading extends Timeline {
  files: Map<string, Followed>;
  entries: readonly Entry[];
  open: Step[];
  /** An undo whose outcome the next look shows. */
  undo?: Undo;
  resolutions: Change[];
  /** Every report of a save in the whole log. */
  saves: Map<string, Entry<Saved>>;
}

/** What a look has in common for all its files. It is `entries[index]`, and has not been read yet. */
export function lookOf(reading: Reading, seen: Entry<Seen>, index: number): Look {
  const { files, entries, undo, stashers } = reading;
  const person: Author = { kind: "person", claims: [], seq: seen.seq, at: seen.at };
  let departed: Departures | undefined;
  return {
    seen,
    judge: judgeOf(seen, reading.open),
    person,
    nobody: { ...person, kind: "nobody" },
    undo,
    undoFiles: new Map(undo?.entry.files),
    isFirstWithGit: reading.looks.length === 0,
    areCommitsAside: seen.commits !== undefined && areAside(reading, seen),
    merge: mergeIn(reading, seen),
    resolutions: reading.resolutions,
    wasIgnored: (path) =>
      parentsOf(path).some((folder) => files.get(folder)?.isListed && files.get(folder)?.now.isIgnored),
    hasDeparted(key) {
      departed ??= departuresIn(reading, seen);
      return departed.isAnyUnexplained || departed.keys.has(key);
    },
    stasherOf: (sha) => stashers.get(sha),
    isLastSighting(path, until) {
      for (let at = index + 1; (entries[at]?.seq ?? until) < until; at++) {
        const later = entries[at];
        if (later?.type === "seen" && later.files.some(([other]) => other === path)) return false;
      }
      return true;
    },
  };
}

/** The verdict on what belongs to no file, such as a commit or a stash entry. */
export function judgeCheckout({ open }: Reading, { judge, undo, person }: Look): Verdict {
  const path = open.findLast(({ asksGit, end }) => asksGit && end && !end.isGivenUp)?.scope[0];
  return path !== undefined && !undo ? judge(path) : { author: person, steps: [] };
}

function areAside({ files }: Reading, seen: Seen): boolean {
  const [committed, left] = [true, false].map((isClean) =>
    seen.files.filter(([, { isUnlisted, isIgnored }]) => !isIgnored && (isUnlisted === true) === isClean),
  ) as [Seen["files"], Seen["files"]];
  const hasChanged = ([path, { disk }]: Seen["files"][number]): boolean =>
    !sameVersion(files.get(path)?.disk ?? NO_FILE, disk);
  return committed.every(([, { was }]) => was === null) || left.some(hasChanged);
}

function mergeIn({ head, isMerging }: Reading, seen: Seen): Look["merge"] {
  if (seen.isMerging) return !isMerging || seen.head !== head ? "stopped" : undefined;
  return isMerging && seen.head === head ? "aborted" : undefined;
}

/** The contents that have left their paths, and whether a deleted one has turned up nowhere. */
interface Departures {
  keys: Set<string>;
  isAnyUnexplained: boolean;
}

function departuresIn({ files }: Reading, seen: Seen): Departures {
  const arrived = new Set(seen.files.map(([, { disk }]) => contentKey(disk)));
  const left = seen.files.flatMap(([path, { disk, head, isIgnored }]) => {
    const file = files.get(path);
    const key = contentKey(file?.isListed ? file.now.disk : versionOf(head));
    const hasLeft = ![contentKey(disk), "absent", "unseen"].includes(key);
    return hasLeft ? { key, isGone: disk.kind === "absent" && !isIgnored } : [];
  });
  return {
    keys: new Set(left.map(({ key }) => key)),
    isAnyUnexplained: left.some(({ key, isGone }) => isGone && !arrived.has(key)),
  };
}
