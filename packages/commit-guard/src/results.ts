/** Who wrote a line. */
export type Owner = "person" | "agent" | "unclaimed";

/** A run of neighbouring lines that a commit would change. A new, deleted or binary file, or a mode, is one hunk. */
export interface Hunk {
  /** Stays the same while the hunk's own text does. */
  id: string;
  path: string;
  /** Its first line in the working file, from 1. */
  line: number;
  /** From `@@` on, with context; or git's header lines where there is no text. */
  patch: string;
  added: number;
  removed: number;
  turns: number[];
}

/** A place where the selected work cannot be separated from other work. */
export interface Conflict {
  path: string;
  /** The line in the working file, from 1. For a whole file it is 1. */
  line: number;
  /**
   * "lines": both changed them. "staged": other text is staged there. "uncommitted-file": the file is somebody
   * else's, and was never committed. "file": one deleted or replaced what the other changed. "copy": it holds
   * the person's text from elsewhere. "in-the-way": a file or folder has its place.
   */
  kind: "lines" | "staged" | "uncommitted-file" | "file" | "copy" | "in-the-way";
  /** One sentence, without the path. */
  reason: string;
  /** The selected work's text there. */
  agent: string;
  /** The other text: the person's, unless `turn` says whose. */
  person: string;
  /** The turn outside the selection that wrote the other text, if an agent did. */
  turn?: number;
}

/** A path that was left out, and why. */
export interface Skip {
  path: string;
  /** One sentence, without the path. */
  reason: string;
}

/** A file that is the agent's only because it changed while one of the agent's commands ran. */
export interface Presumed {
  path: string;
  turn: number;
  /** Missing if the step gave none. */
  command?: string;
}

/** What a commit would hold now. */
export interface Changes {
  /** The files that would be committed, whatever else conflicts. A file in `conflicts` is not among them. */
  paths: string[];
  /** The diff against HEAD: the agent's lines only. Of a file in `conflicts`, it holds the lines that are free. */
  patch: string;
  /** Files in which the agent's work cannot be separated from the person's. */
  conflicts: string[];
  /** Files with changes of unknown ownership. */
  unclaimed: string[];
  /** Submodules and nested repositories that the agent changed, and its changes to the index alone. */
  skipped: string[];
  /** Whether some of this is presumed, or comes from a step marked `uncertain`, so that the person should look first. */
  uncertain: boolean;
  /** The parts of `patch`. */
  hunks: Hunk[];
  presumed: Presumed[];
  conflictLines: Conflict[];
  skipReasons: Skip[];
}

/** What `explain` adds to a result. */
export interface Details {
  /** The turns that the call took, or would have taken. */
  turns: number[];
  /** With `skipConflicts`, those that were left. */
  conflictLines: Conflict[];
  skipReasons: Skip[];
  presumed: Presumed[];
  /** From `previewUndo`: what it would do to the working files. */
  patch?: string;
  /** From an undo: the messages of the stash entries that it puts back. */
  stashes?: string[];
  /** Why there is nothing to do, where that is not plain, as when the turn's lines are in a stash. */
  note?: string;
}

/** How `commit` ended. `presumed` is there only when it is not empty. */
export type CommitResult = { details?: Details } & (
  | {
      status: "committed";
      sha: string;
      paths: string[];
      unclaimed: string[];
      skipped: string[];
      presumed?: string[];
    }
  /** The lists are there only when they are not empty. */
  | { status: "nothing"; unclaimed?: string[]; skipped?: string[] }
  | { status: "conflict"; paths: string[] }
  | { status: "refused"; reason: string }
);

/** How `undo` or `redo` ended. `skipped` lists what could not be restored. */
export type UndoResult = { details?: Details } & (
  | { status: "done"; paths: string[]; skipped: string[]; presumed?: string[] }
  | { status: "nothing" }
  | { status: "conflict"; paths: string[] }
);

/** What `undo` would do now. */
export type UndoPreview = { details?: Details } & (
  | { status: "ready"; paths: string[]; skipped: string[]; uncertain: boolean; presumed?: string[] }
  | { status: "nothing" }
  | { status: "conflict"; paths: string[] }
);

/** How `end` ended. "not-open": the step has ended already, was given up, or never began. */
export type EndResult =
  /** `notKept`, the files that undo cannot bring back, is there only when it is not empty. */
  { status: "ended"; paths: string[]; notKept?: Skip[] } | { status: "not-open" };

/** One agent's record in a checkout. */
export interface RecordSummary {
  id: string;
  /** The absolute path of the workspace of its last change. */
  workspace: string;
  /** When it last changed, in milliseconds since the epoch. */
  lastActivity: number;
  /** The label of its last turn that changed anything, if that has one. */
  label?: string;
  assistant?: string;
  /** The id that adopted its lines, if one has. */
  adoptedBy?: string;
}

/** A turn that changed something. */
export interface Turn {
  turn: number;
  /** The agent's id. */
  id: string;
  label: string | undefined;
  assistant?: string;
  /** When it began, in milliseconds since the epoch. */
  at: number;
  paths: string[];
  /** "gone": its lines were overwritten, discarded or stashed. "unclaimed": it has no other changes than such. */
  state: "uncommitted" | "partly-committed" | "committed" | "partly-undone" | "undone" | "gone" | "unclaimed";
}

/** A turn, and what it did at the time, whatever has become of that. */
export interface TurnPatch extends Turn {
  patch: string;
  commands: string[];
}

/** Uncommitted lines of the working file with one owner. Lines count from 1, and `end` is the last of them. */
export interface BlameRange {
  start: number;
  end: number;
  owner: Owner;
  id?: string;
  turn?: number;
  label?: string;
  presumed?: true;
}

/** One owner of uncommitted work in a file. */
export interface Share {
  owner: Owner;
  /** For an agent: its id, and its turns. */
  id?: string;
  turns?: number[];
  presumed?: true;
}

/** A file that differs from HEAD, on disk or in the index. */
export interface FileStatus {
  path: string;
  /** The working file against HEAD. "none": only the index differs. */
  change: "added" | "modified" | "deleted" | "none";
  /** Whether the index lacks the file, as well as HEAD. */
  untracked: boolean;
  /** Whose work the working file holds. */
  owners: Share[];
  /** Whose work is staged. Empty if nothing is. */
  staged: Owner[];
  /** Whether the agents' work in it cannot be separated from the person's. `owners` then has both. */
  conflict: boolean;
  /** All in it that is not an agent's came with a merge, rebase, cherry-pick or revert that has stopped half way. */
  brought?: true;
}

/** One entry of the stash. */
export interface StashEntry {
  /** Such as `stash@{0}`. */
  ref: string;
  sha: string;
  message: string;
  /** "agent" only if an agent's step made it, and it can hold nothing of the person's. */
  owner: "agent" | "person";
}

/** One content that a file has had. */
export interface FileVersion {
  /** From 1, the oldest first. */
  version: number;
  /** When it was first seen, in milliseconds since the epoch. */
  at: number;
  /** Who brought it about. */
  owner: Owner;
  id?: string;
  turn?: number;
  /** In bytes. */
  size: number;
  /** Whether the file holds it now. */
  current: boolean;
}

/** How `assign` ended. */
export type AssignResult = { status: "assigned"; paths: string[] } | { status: "nothing" };

/** How `saved` ended. "not-recorded": no agent is recorded in this checkout, or the file lies outside it. */
export type SavedResult = { status: "recorded" | "not-recorded" };

/** How `restore` ended. What the file held stays among its versions. "conflict": a folder is in the way. */
export type RestoreResult = { status: "restored" | "nothing" | "conflict" };
