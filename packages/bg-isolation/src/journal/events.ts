import type { RunRequest } from "../api/check.js";
import type { EndStatus, ScheduleInfo } from "../api/results.js";

/** How a run ended. */
export interface Outcome {
  status: EndStatus;
  summary?: string;
  error?: string;
}

/** Where an isolated run's worktree is, and what it was made from. */
export interface Worktree {
  path: string;
  /** The top of the person's checkout. */
  root: string;
  commonDir: string;
  /** The way from `root` to the workspace, such as `"src/app/"`. */
  prefix: string;
  /** The commit that the person had checked out. */
  head: string;
}

/** What the worktree held when `execute` began. */
export interface Baseline {
  /** `head`, or a private commit on top of it with the person's edits and what the set-up changed. */
  commit: string;
  /** Included files and the set-up's ignored output, which no commit may hold. A folder ends in "/". */
  withheld: string[];
}

/** Where a run's work was put. It is empty for a run that changed nothing. */
export interface Saved {
  /** The whole worktree as the run left it. The run's change is the difference from the baseline. */
  work?: string;
  /** The commit that the run's branch was set to. */
  tip?: string;
  note?: string;
  leftOut?: string[];
  /** Submodules and nested repositories with work that only the folder holds. */
  nested?: string[];
  /** Paths at which the run dropped the person's edits, so that its change there is the difference from `head`. */
  dropped?: string[];
}

/** A schedule's slot, and the slot that follows it. Of the events that name one slot, only the first counts. */
export interface Slot {
  scheduleId: string;
  slot: number;
  nextAt?: number;
}

/** What is stored of a schedule. */
export interface Plan
  extends Pick<ScheduleInfo, "id" | "when" | "timeZone" | "missed" | "overlap" | "nextAt"> {
  cwd: string;
  request: RunRequest;
}

/** Records a run before anything is made for it, so that a crash leaves nothing that the journal does not name. */
export interface Created {
  type: "created";
  runId: string;
  cwd: string;
  request: RunRequest;
  /** The run is alive for as long as this lease is held. */
  lease: string;
  worktree?: Worktree;
  branch?: string;
  fire?: Slot;
}

/** What can happen to a run after that. */
export type RunEvent = { runId: string } & (
  | { type: "opened"; unseen?: string[] }
  | { type: "prepared"; baseline: Baseline }
  | { type: "saved"; saved: Saved }
  | { type: "removing"; outcome?: Outcome }
  | { type: "ended"; lease: string; outcome: Outcome }
  | { type: "resumed"; lease: string; fresh: boolean }
  | {
      type:
        | "withdrawn"
        | "started"
        | "removed"
        | "cancel-requested"
        | "acknowledged"
        | "applied"
        | "discarded";
    }
);

/** One line of the journal, less its time. */
export type JournalEvent =
  | Created
  | RunEvent
  | { type: "scheduled"; plan: Plan }
  | { type: "unscheduled"; scheduleId: string }
  | ({ type: "skipped"; reason: "missed" | "overlap" } & Slot);

/** One line of the journal. */
export type StoredEvent = JournalEvent & { at: number };
