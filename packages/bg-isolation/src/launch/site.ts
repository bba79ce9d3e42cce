import type { RunRequest } from "../api/check.js";
import type { Checkout, Outcome, Slot, Worktree } from "../journal/events.js";
import type { Run } from "../journal/run.js";
import type { ParentWorktree } from "../worktree/children.js";

/** A run that is about to be recorded. */
export interface Order {
  runId: string;
  /** The workspace. */
  cwd: string;
  checkout: Checkout;
  /** Set if the workspace is in another run's worktree. */
  inside?: ParentWorktree;
  request: RunRequest;
  /** The slot that it fills, if a schedule starts it. */
  fire?: Slot;
  /** Stops the start. */
  signal?: AbortSignal;
}

/** The folder in which a run works, and what must be done to it along the way. */
export interface Site {
  cwd: string;
  /** Goes into the run's first event. */
  record?: { worktree: Worktree; branch: string };
  /** Runs before `start` resolves. If it throws, it has left nothing behind. */
  open?(run: Run, signal?: AbortSignal): Promise<void>;
  /** Runs before `resume` resolves, in place of `open`, if the folder is still there. */
  reopen?(run: Run, signal: AbortSignal): Promise<void>;
  /** Runs in the run's pool slot, before `execute`. */
  prepare?(run: Run, signal: AbortSignal): Promise<void>;
  /** Runs however the run ends, and has the last word on the outcome. `straggler` is an `execute` that has not stopped. */
  finish?(run: Run, outcome: Outcome, straggler?: Promise<unknown>): Promise<Outcome>;
  /** Runs once the end is recorded. */
  afterEnd?(run: Run): Promise<void>;
}
