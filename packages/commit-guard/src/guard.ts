import type {
  BeginOptions,
  CallOptions,
  CommitOptions,
  GuardOptions,
  TrackOptions,
  UndoOptions,
} from "./options.js";
import type { Changes, CommitResult, EndResult, RecordSummary, UndoPreview, UndoResult } from "./results.js";

/** Records what an agent changes in a checkout, and commits or undoes exactly that. */
export class GitCommitGuard {
  readonly id: string;

  constructor(_workspace: string, options: GuardOptions = {}) {
    this.id = options.id ?? "";
  }
  /** Whether the workspace is in a git checkout. Elsewhere `track` and `begin` throw `NOT_A_REPOSITORY`. */
  inRepository(): Promise<boolean> {
    throw new Error("Not built yet.");
  }
  /** Runs `action` as one step, after any other step in the checkout, and returns its value. */
  track<T>(_action: () => T | Promise<T>, _options?: TrackOptions): Promise<T> {
    throw new Error("Not built yet.");
  }
  /** Opens a step that `end` closes, perhaps in another process, and returns its id. Never waits its turn. */
  begin(_options?: BeginOptions): Promise<string> {
    throw new Error("Not built yet.");
  }
  /** Closes a step that `begin` opened. */
  end(_stepId: string, _options?: CallOptions): Promise<EndResult> {
    throw new Error("Not built yet.");
  }
  /** Shows what `commit` would do. */
  changes(_options?: CallOptions): Promise<Changes> {
    throw new Error("Not built yet.");
  }
  /** Commits the agent's lines and leaves everything else as it was. */
  commit(_message: string, _options?: CommitOptions): Promise<CommitResult> {
    throw new Error("Not built yet.");
  }
  /** Starts a new undo unit. Runs no git, and does nothing outside a repository. */
  checkpoint(): Promise<void> {
    throw new Error("Not built yet.");
  }
  /** Shows what `undo` would do. */
  previewUndo(_options?: UndoOptions): Promise<UndoPreview> {
    throw new Error("Not built yet.");
  }
  /** Takes back the agent's last unit and keeps what the person wrote since. */
  undo(_options?: UndoOptions): Promise<UndoResult> {
    throw new Error("Not built yet.");
  }
  /** Brings back the unit that was last undone. */
  redo(_options?: CallOptions): Promise<UndoResult> {
    throw new Error("Not built yet.");
  }
  /** The workspace's files that hold uncommitted work that is not this agent's. */
  personsWork(_options?: CallOptions): Promise<string[]> {
    throw new Error("Not built yet.");
  }
  /** Every agent's record in this checkout, the most recently active first. */
  records(): Promise<RecordSummary[]> {
    throw new Error("Not built yet.");
  }
}
