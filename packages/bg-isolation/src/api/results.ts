import type { Isolation } from "./options.js";

/** How a run ended. */
export type EndStatus = "completed" | "failed" | "timeout" | "cancelled" | "interrupted";

/** A run as the journal knows it. Times are milliseconds since 1970, and paths are workspace-relative. */
export interface RunInfo<Meta = unknown> {
  runId: string;
  status: "queued" | "running" | EndStatus;
  task: string;
  meta?: Meta;
  isolation: Isolation;
  /** The workspace that it was started from. */
  cwd: string;
  /** Set if it was handed to another machine, where it may go on after it is `interrupted` here. */
  elsewhere?: boolean;
  /** The schedule that started it. */
  scheduleId?: string;
  /** The run in whose worktree it was started, and the top of the checkout that that one came from. */
  parent?: { runId: string; worktreePath: string; checkoutRoot: string };
  createdAt: number;
  startedAt?: number;
  endedAt?: number;
  summary?: string;
  error?: string;
  /** Holds the run's own change on top of the commit that it started from. An unchanged run has none. */
  branch?: string;
  /** The private ref that holds the work when no branch can. `note` says why. */
  ref?: string;
  /** The private ref that holds commits which the run made and then left behind. */
  strayRef?: string;
  /** The worktree, for as long as it exists. */
  worktreePath?: string;
  /** What the person should know about where the work is. */
  note?: string;
  /** The person's uncommitted files that the run could not see. */
  unseen?: string[];
  /** Ignored files and folders that the run made, which are not saved. */
  leftOut?: string[];
  /** Whether there is, or may be, work for `diff` and `apply`. */
  canApply: boolean;
  applied: boolean;
  discarded: boolean;
}

/** A run that has ended. */
export interface RunResult<Meta = unknown> extends RunInfo<Meta> {
  status: EndStatus;
}

/** What `wait` gives. */
export type WaitResult<Meta = unknown> =
  RunResult<Meta> | (Partial<Omit<RunResult<Meta>, "status">> & { status: "not-found"; runId: string });

/** What `start` and `resume` give. A failed start leaves nothing behind. */
export type StartResult =
  | {
      status: "started";
      runId: string;
      isolation: Isolation;
      elsewhere?: boolean;
      branch?: string;
      worktreePath?: string;
      unseen?: string[];
    }
  | { status: "failed"; error: string };

/** The call did nothing, because the run is unknown, still going, or in the state that `reason` describes. */
export interface Refused {
  status: "refused";
  reason: string;
}

/** What `cancel` gives. `"requested"`: the run's host has not yet confirmed it. */
export interface CancelResult {
  status: "cancelled" | "requested" | "already-ended" | "not-found";
}

/** A file that `apply` cannot merge. */
export interface Conflict {
  path: string;
  reason: string;
  /** For a text file, each place where the two versions differ. `line` counts from 1 in the person's file. */
  hunks: { line: number; yours: string; theirs: string }[];
}

/** What `apply` did not merge. */
interface NotMerged {
  /** Submodules and nested repositories. */
  skipped?: string[];
  /** Files that conflict and that the checkout ignores. They never block. */
  leftOut?: string[];
  /** Files that `skipConflicts` left alone. */
  conflicted?: string[];
  /** Files that now hold conflict markers. */
  marked?: string[];
  conflicts?: Conflict[];
}

/** What `apply` gives. On a conflict no file was changed. */
export type ApplyResult =
  | ({ status: "applied"; paths: string[] } & NotMerged)
  | ({ status: "nothing" } & NotMerged)
  | { status: "conflict"; paths: string[]; conflicts?: Conflict[] }
  | Refused;

/** What `discardApplied` gives. */
export interface ClearResult {
  discarded: string[];
  kept: { runId: string; reason: string }[];
}

/** What `diff` gives. The patch names files from the top of the checkout. */
export type DiffResult =
  { status: "changed"; patch: string; paths: string[] } | { status: "nothing" } | Refused;

/** What `discard` gives. */
export type DiscardResult = { status: "discarded" } | Refused;

/** An interrupted run. */
export interface ResumeCandidate<Meta = unknown> extends RunResult<Meta> {
  canResume: boolean;
  reason: string;
}

/** A stored schedule. */
export interface ScheduleInfo<Meta = unknown> {
  id: string;
  task: string;
  meta?: Meta;
  when: { cron: string } | { everyMs: number } | { at: number };
  timeZone: string;
  isolation: Isolation | "auto";
  missed: "run" | "skip";
  overlap: boolean;
  /** The next slot, if there is one. */
  nextAt?: number;
  lastRunId?: string;
  /** The latest slot that did not fire. */
  lastSkip?: { slot: number; reason: "missed" | "overlap" };
}
