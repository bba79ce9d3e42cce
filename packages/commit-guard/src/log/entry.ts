import type { Owner as Process } from "@handrail/durable-file";
import type { GitObject } from "@handrail/git-runner";
import type { Version } from "./version.js";

// The log holds what was seen and what was done. Who owns a line is never stored.

/** A path at one moment. A path is listed from its first sighting until one says `isUnlisted`. */
export interface Sighting {
  disk: Version;
  /** Both are missing if git was not asked. */
  head?: GitObject | null;
  index?: GitObject | null;
  /** What HEAD held when git was last asked, if that is something else and was not logged. */
  was?: GitObject | null;
  /** The file system's times, in milliseconds. For a missing file, its folder's. */
  changedAt?: number;
  bornAt?: number;
  /** While the file has these stat data, it need not be read again. */
  stat?: string;
  isIgnored?: true;
  isUnmerged?: true;
  /** It is clean, or no longer watched, so that no more is logged until it differs from HEAD again. */
  isUnlisted?: true;
  /** The nested repository that holds it. */
  inside?: string;
  /** The index's stat data show that the file was checked out since its last sighting. */
  wasCheckedOut?: true;
  /** What stash entries hold for it, and a step may have brought back. */
  stashed?: Stashed[];
  /** After a killed undo: what a new stash entry holds for it, which shows whether the undo had written it. */
  stashedAs?: GitObject;
}

/** One file of a stash entry. */
export interface Stashed {
  stash: string;
  base: GitObject | null;
  object: GitObject | null;
  /** "yes": the entry was popped, or brought a file back. "maybe": all its files are dirty. */
  applied?: "yes" | "maybe";
}

/** One entry of the stash. */
export interface Stash {
  sha: string;
  parents: string[];
  message: string;
}

/** A look at the checkout. It holds only what changed since the last. */
export interface Seen {
  type: "seen";
  /** Missing if git was not asked. */
  head?: string | null;
  /** The commits, if HEAD has moved by `git commit` alone while a step was open. */
  commits?: string[];
  stashes?: Stash[];
  /** A merge, rebase or cherry-pick has stopped half way. */
  isMerging?: true;
  /** When git wrote the message for it. A stash that conflicts has none. */
  mergedAt?: number;
  files: [path: string, sighting: Sighting][];
  /** The open steps whose process was alive, and those from inside which the look was taken. */
  running?: string[];
  inside?: string[];
  /** About how much disk its contents took. */
  bytes?: number;
}

/** A step has begun. */
export interface Began {
  type: "began";
  step: string;
  /** What `end` finds it by. A step of `track` has none, and holds the last of `locks` instead. */
  key?: string;
  agent: string;
  turn: number;
  prefix: string;
  /** "paths": a file tool. "all": it said nothing, and owns all that changes. The rest are a command's `writes`. */
  writes: "paths" | "only" | "check" | "anything" | "all";
  /** What it watches, what it is known to write, and what else it names. */
  scope: string[];
  targets?: string[];
  named?: string[];
  /** The targets that it writes as it starts, and not again. */
  early?: string[];
  leaveOut?: string[];
  asksGit: boolean;
  command?: string;
  isUncertain?: true;
  /** What a background command writes meanwhile. */
  alongside?: string[];
  outlivesTurn?: true;
  /** The locks that it is inside, outermost first. */
  locks: string[];
  opener: Process;
  /** The file system's time. A file that was there before the step is older. */
  clock: number;
}

/** A step has ended, or was given up. */
export interface Ended {
  type: "ended";
  step: string;
  isGivenUp?: true;
  /** When its tool really started, and what files held just before it wrote. */
  startedAt?: number;
  former?: [path: string, version: Version][];
  hasFailed?: true;
  isUncertain?: true;
}

/** A part of the work of some agents. */
export interface Chosen {
  /** Missing for every agent. */
  agents?: string[];
  turns?: number[];
  paths?: string[];
  exclude?: string[];
  hunks?: string[];
}

/** An undo or a redo is about to write. The next look shows how far it got. */
export interface Reverted {
  type: "reverted";
  /** The turns, in the order in which they are taken. */
  turns: number[];
  selection: Chosen;
  /** The paths whose unclaimed changes go too. */
  include?: string[];
  /** For a redo: the undos that it takes back. */
  undos?: number[];
  files: [path: string, version: Version][];
  staged: [path: string, object: GitObject | null][];
  stashes?: string[];
  /** It could not restore some files, or left conflicts. */
  hasSkips?: true;
}

/** Somebody corrected an owner. */
export interface Assigned {
  type: "assigned";
  selection: Chosen;
  files: [path: string, from: ("person" | "agent" | "presumed" | "unclaimed")[]][];
  /** Missing for the person. */
  to?: { agent: string; turn: number };
}

/** An editor saw the person save this, or `restore` wrote it. */
export interface Saved {
  type: "saved";
  path: string;
  content: Version;
  former?: Version;
  changedAt?: number;
  bytes: number;
  isRestored?: true;
}

/** What can be logged. */
export type Fact =
  | Seen
  | Began
  | Ended
  | Reverted
  | Assigned
  | Saved
  /** `isImplied`: a step started it, and no checkpoint. */
  | { type: "turn"; turn: number; agent: string; label?: string; assistant?: string; isImplied?: true }
  | { type: "adopted"; agent: string; from: string[] }
  | {
      type: "committed";
      sha: string;
      files: [path: string, head: GitObject | null, index: GitObject | null][];
    }
  /** Unused contents were removed. `turn` keeps the count where entries were. */
  | { type: "pruned"; turn: number };

/** A fact with its place in the log, and its time in milliseconds since the epoch. */
export type Entry<Kind extends Fact = Fact> = Kind & { seq: number; at: number };
