/** What a commit would hold now. */
export interface Changes {
  /** The files that would be committed. */
  paths: string[];
  /** Their diff against HEAD: the agent's lines only. */
  patch: string;
  /** Files in which the agent's work cannot be separated from the person's. */
  conflicts: string[];
  /** Files with changes of unknown ownership. */
  unclaimed: string[];
  /** Submodules and nested repositories that the agent changed, and its changes to the index alone. */
  skipped: string[];
  /** Whether some of this comes from a step marked `uncertain`, so that the person should look first. */
  uncertain: boolean;
}

/** How `commit` ended. */
export type CommitResult =
  | { status: "committed"; sha: string; paths: string[]; unclaimed: string[]; skipped: string[] }
  /** The lists are there only when they are not empty. */
  | { status: "nothing"; unclaimed?: string[]; skipped?: string[] }
  | { status: "conflict"; paths: string[] }
  | { status: "refused"; reason: string };

/** How `undo` or `redo` ended. `skipped` lists what could not be restored. */
export type UndoResult =
  | { status: "done"; paths: string[]; skipped: string[] }
  | { status: "nothing" }
  | { status: "conflict"; paths: string[] };

/** What `undo` would do now. */
export type UndoPreview =
  | { status: "ready"; paths: string[]; skipped: string[]; uncertain: boolean }
  | { status: "nothing" }
  | { status: "conflict"; paths: string[] };

/** How `end` ended. "not-open": the step has ended already, was given up, or never began. */
export type EndResult = { status: "ended"; paths: string[] } | { status: "not-open" };

/** One agent's record in a checkout. */
export interface RecordSummary {
  id: string;
  /** The absolute path of the workspace of its last change. */
  workspace: string;
  /** When it last changed, in milliseconds since the epoch. */
  lastActivity: number;
}
