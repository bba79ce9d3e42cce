import type { GitObject } from "@handrail/git-runner";
import type { Assigned, Entry, Reverted, Sighting, Stash, Stashed } from "../../log/entry.js";
import type { Version } from "../../log/version.js";
import type { Author } from "../author.js";

/** A version, with its name if the file has had several. */
export type Named = Version & { path?: string };

/** The working file, or HEAD's, or both, changed. */
export interface Change {
  type: "change";
  author: Author;
  /** The working file before, if that is known, and after. */
  from?: Version;
  disk?: Named;
  head?: Named;
  changedAt?: number;
  /** The author's own commit moved HEAD. */
  isOwnCommit?: boolean;
  /** It was written and committed unseen, in a step that gave no command, and looks as much like the person's. */
  isUnproven?: boolean;
  /** What the file went through on its way: a checkout, or a merge that stopped. */
  checkedOut?: Named;
  merged?: Named;
  parked?: Parked[];
  /** Git no longer ignores the file. */
  exposes?: boolean;
  /** Git ignores the file, and the step did not name it. */
  isIncidental?: boolean;
}

/** What was in the stash or the index, and may have been fetched from there. */
export interface Parked extends Omit<Stashed, "stash"> {
  isStaged?: true;
  stasher?: Stasher;
}

/** The file was as HEAD had it. `guess` is a better answer, if git knows that content. */
export interface Clean {
  type: "clean";
  seq: number;
  version?: Named;
  guess?: Version;
}

/** An undo or a redo wrote the file. */
export interface Revert {
  type: "revert";
  seq: number;
  undo: Undo;
  disk: Named;
  /** The file was next seen to hold this instead, as after a kill and a save. The write may never have been made. */
  seen?: Named;
}

/** One thing that happened to a file. */
export type FileEvent =
  Change | Clean | Revert | { type: "assign"; entry: Entry<Assigned>; from: Assigned["files"][number][1] };

/** A file's entry in the index changed. */
export interface Staging {
  author: Author;
  from: GitObject | null;
  to: GitObject | null;
  /** HEAD's entry before and after. */
  heads: [GitObject | null, GitObject | null];
}

/** All that the log says of one file. */
export interface FileLog {
  path: string;
  /** Each name that it has had. */
  paths: string[];
  events: FileEvent[];
  stagings: Staging[];
  /** Its last sighting, with what git last said. */
  now: Sighting;
  /** Whether anyone but the person has had a hand in it. */
  isTouched: boolean;
  /** A merge that has stopped wrote it, and only agents have since. */
  isOnlyMerged?: boolean;
}

/** An undo or a redo, and how far it got. */
export interface Undo {
  entry: Entry<Reverted>;
  /** Its author in each turn, in order. */
  authors: Author[];
  /** The files that it wrote, or may have. */
  written: string[];
  /** Some of those are only guessed, since the file had changed again by the next look. */
  isInDoubt?: boolean;
  isFinished: boolean;
  /** The turns for which a redo has taken it back. */
  redone: Set<number>;
}

/** A stash entry that has gone, and the entries that were older. */
export type Dropped = Stash & { below: string[] };

/** Who made a stash entry, after which look with git, and whether it may hold work of the person's. */
export interface Stasher {
  author: Author;
  after: number;
  isPersonal: boolean;
}

/** One turn. */
export interface TurnLog {
  turn: number;
  agent: string;
  label?: string;
  assistant?: string;
  at: number;
  prefix?: string;
  /** The file system's time when its first step began. */
  clock?: number;
  commands: string[];
  /** The files that it changed, or may have, on disk or in the index. */
  paths: Set<string>;
  /** The stash entries from before it that it dropped. */
  dropped: Dropped[];
  /** The last entry in which it was at work, and the last in which it changed a file that counts. */
  active?: { seq: number; at: number };
  wrote?: number;
}

/** The log, sorted by file and by turn. */
export interface Timeline {
  files: Map<string, FileLog>;
  turns: Map<number, TurnLog>;
  undos: Undo[];
  /** By agent: those whose lines it has adopted. */
  adopted: Map<string, string[]>;
  /** The commits that agents made. */
  commits: Set<string>;
  head: string | null;
  isMerging: boolean;
  stashes: Stash[];
  /** By stash entry. */
  stashers: Map<string, Stasher>;
  /** The entries that asked git, in order. */
  looks: number[];
}

/** The entry that an event comes from. */
export function seqOf(event: FileEvent): number {
  if (event.type === "change") return event.author.seq;
  return event.type === "assign" ? event.entry.seq : event.seq;
}

/** The changes of the working file. */
export function writesOf({ events }: FileLog): (Change & { disk: Named })[] {
  return events.filter(
    (event): event is Change & { disk: Named } => event.type === "change" && event.disk !== undefined,
  );
}

/** Whether a step put this blob in the index, and the person never did. */
export function isStagedByAgent({ stagings }: FileLog, id: string): boolean {
  const stagers = stagings.filter(({ to }) => to?.id === id);
  return stagers.length > 0 && stagers.every(({ author }) => author.kind === "agent");
}
