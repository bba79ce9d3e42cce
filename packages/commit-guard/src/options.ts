/** How a guard is set up. */
export interface GuardOptions {
  /** Names the record. The same id continues it in another process. Default: a new random id. */
  id?: string;
  /** Where records and snapshots are kept. Default: `<gitDir>/handrail`. */
  stateDir?: string;
  /** Files and folders that are never the agent's work, such as your own state directory. */
  leaveOut?: readonly string[];
  /** A larger file is not snapshotted, so it cannot be restored. Default: 8 MiB. */
  maxFileBytes?: number;
}

/** Bounds a call's own waiting and git calls. It never interrupts a step's action. */
export interface CallOptions {
  signal?: AbortSignal;
  /** Default: ten minutes. */
  timeoutMs?: number;
}

/** What `track` and `begin` share. */
export interface StepOptions extends CallOptions {
  /** Narrows the step to these files and folders of the workspace. An empty list means none. */
  paths?: readonly string[];
  /** The person may well save files during this step. `changes` and `previewUndo` pass the warning on. */
  uncertain?: boolean;
}

/** Options of `track`. */
export interface TrackOptions extends StepOptions {
  /** Gets the paths that the step changed, also when the action threw. */
  onChanged?: (paths: string[]) => void;
}

/** Options of `begin`. */
export interface BeginOptions extends StepOptions {
  /** The step's id, for a caller that cannot carry one from `begin` to `end`. Default: a random one. */
  stepId?: string;
}

/** Options of `commit`. A folder stands for all that is in it. */
export interface CommitOptions extends CallOptions {
  /** Conflicting or unclaimed files to commit whole, as they are on disk. */
  include?: readonly string[];
  /** Files to leave for a later commit. Wins over `include`. */
  exclude?: readonly string[];
}

/** Options of `undo`. */
export interface UndoOptions extends CallOptions {
  /** Unclaimed changes to take back too. A folder stands for all that is in it. */
  include?: readonly string[];
}
