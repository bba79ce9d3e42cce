import type { Skip } from "./results.js";

/** How a guard is set up. */
export interface GuardOptions {
  /** Names the agent. The same id goes on with its lines in another process. Default: a new random id. */
  id?: string;
  /** Where the log and its contents are kept. Default: `<gitDir>/handrail`. */
  stateDir?: string;
  /** Files and folders that are never the agent's work, such as your own state directory. */
  leaveOut?: readonly string[];
  /** A larger file is not stored, so it comes back only if git holds it. Default: 8 MiB. */
  maxFileBytes?: number;
  /** For how many days a turn can be undone and a version restored. Default: 30. */
  keepDays?: number;
}

/** Whom a call has to wait for. */
export interface Holder {
  /** The agent's id. */
  id: string;
  /** Its command, or else "a step", "a commit" or "an undo". */
  doing: string;
  /** Since when, in milliseconds since the epoch. */
  since: number;
}

/** Bounds a call's own waiting and git calls. It never interrupts a step's action. */
export interface CallOptions {
  signal?: AbortSignal;
  /** Default: ten minutes. */
  timeoutMs?: number;
  /** Called when the call starts to wait for another step, commit or undo. */
  onWait?: (holder: Holder) => void;
}

/** What a command can write, as checkout-guard's `commandWrites` says it. */
export interface Writes {
  /** "only": just `paths`, so nothing for a read. "check": tests, a linter, a build. */
  kind: "only" | "check" | "anything";
  /** The files and folders that it is known to write. Those outside the checkout are passed over. */
  paths?: readonly string[];
  /** Those of `paths` that it writes at once, before a long program. One that changes two seconds later is presumed. */
  early?: readonly string[];
  /** Other files and folders that it names. They are stored, ignored or not, but naming proves no owner. */
  named?: readonly string[];
}

/** What `track` and `begin` share. A step with neither `paths` nor `writes` owns all that changes. */
export interface StepOptions extends CallOptions {
  /** Narrows the step to these files and folders of the workspace. An empty list means none. */
  paths?: readonly string[];
  /** What the step's command can write. A read takes no snapshot and no lock. `paths` wins over it. */
  writes?: Writes;
  /** The command, to show beside presumed changes and to whoever waits. */
  command?: string;
  /** The person may well save files during this step. `changes` and `previewUndo` pass the warning on. */
  uncertain?: boolean;
  /** A background command, such as a server, is running and writes these paths. All that the step does not name is presumed. */
  alongside?: { paths: readonly string[] };
}

/** Options of `track`. */
export interface TrackOptions extends StepOptions {
  /** Gets the paths that the step changed, also when the action threw. */
  onChanged?: (paths: string[]) => void;
  /** Gets the files that the step changed and that undo cannot bring back, if there are any. */
  onNotKept?: (files: Skip[]) => void;
}

/** Options of `begin`. */
export interface BeginOptions extends StepOptions {
  /** The step's id, for a caller that cannot carry one from `begin` to `end`. Default: a random one. */
  stepId?: string;
  /** The next `checkpoint` does not give the step up, as for a sub-agent in the background. */
  outlivesTurn?: boolean;
}

/** Options of `end`: what a host knows of the tool call. */
export interface EndOptions extends CallOptions {
  /** How long before this call the tool really started. What changed earlier is the person's. */
  durationMs?: number;
  /** By path: what a file held just before the tool wrote it, or null for no file. It may add paths to the step. */
  former?: Readonly<Record<string, string | Uint8Array | null>>;
  /** The tool failed, so a save that an editor reported meanwhile was not the tool's own. */
  failed?: boolean;
  /** The person was asked during the step, and nothing tells when the tool started. All its changes are presumed. */
  uncertain?: boolean;
}

/** Options of `checkpoint`. */
export interface CheckpointOptions {
  /** The prompt, for `history`. Its first 2,000 characters are kept, in the git directory. */
  label?: string;
  /** Such as "claude" or "claude:opus", for `history` and the `Assisted-by` trailer. It holds for later turns too. */
  assistant?: string;
}

/** A part of the agents' work. Each field narrows it, but `all`. */
export interface Selection {
  /** These turns, whichever agent's they are. */
  turns?: readonly number[];
  /** These files and folders. */
  paths?: readonly string[];
  /** These hunks, by the ids that `changes` gives for the same `turns` and `all`. */
  hunks?: readonly string[];
  /** Every agent's work, rather than this id's. */
  all?: boolean;
}

/** Options of `changes`. */
export interface ChangesOptions extends CallOptions, Selection {}

/** Options of `history`. */
export interface HistoryOptions extends CallOptions, Pick<Selection, "all" | "paths"> {}

/** Options of `commit`. A folder stands for all that is in it. */
export interface CommitOptions extends CallOptions, Selection {
  /** Conflicting or unclaimed files to commit whole, as they are on disk. */
  include?: readonly string[];
  /** Files to leave for a later commit. Wins over `include`. */
  exclude?: readonly string[];
  /** Goes on without the lines that conflict. */
  skipConflicts?: boolean;
  /** For the `Assisted-by` trailer, if git's `handrail.trailer` is true. Default: the turns' `assistant`. */
  assistedBy?: string;
  /** Adds `details` to the result. */
  explain?: boolean;
}

/** Options of `redo`. Without `turns`, the last undo is taken back, unless the agent has worked since. */
export interface RedoOptions extends CallOptions, Pick<Selection, "turns" | "all"> {
  /** Goes on without the lines that conflict. */
  skipConflicts?: boolean;
  /** Adds `details` to the result. */
  explain?: boolean;
}

/** Options of `undo`. Without `turns`, it takes the last turn that changed any of the selection. */
export interface UndoOptions extends RedoOptions, Selection {
  /** Unclaimed changes to take back too. A folder stands for all that is in it. */
  include?: readonly string[];
  /** Files to leave as they are. */
  exclude?: readonly string[];
}

/** Options of `assign`. */
export interface AssignOptions extends CallOptions {
  /** Never gives the person's own lines to the agent. Set it when a model asks. */
  doubtfulOnly?: boolean;
}

/** Options of `saved`. */
export interface SavedOptions extends CallOptions {
  /** What the file held just before the save. Without it, all that a running step wrote there is the person's too. */
  former?: string | Uint8Array;
}
