import type { RunRequest } from "../api/check.js";
import type { EndStatus, ScheduleInfo } from "../api/results.js";

/** How a run ended. */
export interface Outcome {
  status: EndStatus;
  summary?: string;
  error?: string;
}

/** The top of a checkout or, outside a repository, a workspace. */
export interface Checkout {
  root: string;
  /** Names the folder itself, and so outlasts a rename. Not every disk gives one. */
  mark?: string;
}

/** The run in whose worktree another was started. */
export interface Parent {
  runId: string;
  stateDir: string;
  /** The top of its worktree. */
  path: string;
  /** The person's workspace, from which the first run of the family was started. */
  cwd: string;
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
  /** For a child run, its parent's worktree and that one's HEAD, which it starts from in place of `root` and `head`. */
  source?: { root: string; head: string };
}

/** An entry of the stash, which all worktrees of a repository share. */
export interface Stash {
  id: string;
  message: string;
}

/** What the worktree held when `execute` began. */
export interface Baseline {
  /** `head`, or a private commit on top of it with the person's edits and what the set-up changed. */
  commit: string;
  /** Included files and the set-up's ignored output, which no commit may hold. A folder ends in "/". */
  withheld: string[];
  /** Ignored files and folders of the checkout that the worktree does not have. */
  lacking?: string[];
}

/** Where a run's work was put. It is empty for a run that changed nothing. */
export interface Saved {
  /** The whole worktree as the run left it. The run's change is the difference from the baseline. */
  work?: string;
  /** The tree of `work`. */
  tree?: string;
  /** Stands in for the baseline if the run took in stash entries: the baseline with those entries. */
  base?: string;
  /** The stash entries that the run took in or dropped. */
  stashes?: UsedStash[];
  /** The entries that the run made itself, and left in the stash. */
  leftStashes?: Stash[];
  /** Leads to the commits that the run made and then left behind. */
  strays?: string;
  /** The commit that the run's branch was set to. */
  tip?: string;
  note?: string;
  leftOut?: string[];
  /** Submodules and nested repositories with work that only the folder holds. */
  nested?: string[];
  /** Paths at which the run dropped the person's edits, so that its change there is the difference from `head`. */
  dropped?: string[];
}

/** A stash entry of the person's that a run used. Unless `isTaken`, its lines cannot be told from the run's. */
export interface UsedStash extends Stash {
  isTaken: boolean;
  wasDropped: boolean;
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
  checkout?: Checkout;
  request: RunRequest;
}

/** Records a run before anything is made for it, so that a crash leaves nothing that the journal does not name. */
export interface Created {
  type: "created";
  runId: string;
  cwd: string;
  checkout?: Checkout;
  parent?: Parent;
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
  | { type: "stashes"; stashes: Stash[] }
  | { type: "saved"; saved: Saved }
  | { type: "removing"; outcome?: Outcome }
  | { type: "ended"; lease: string; outcome: Outcome }
  | { type: "resumed"; lease: string; fresh: boolean }
  | {
      type:
        | "withdrawn"
        | "started"
        | "awaits-children"
        | "removed"
        | "cancel-requested"
        | "acknowledged"
        | "applied"
        | "discarded";
    }
);

/** A checkout was renamed or moved. Its earlier runs and schedules follow it. */
export interface Moved {
  type: "moved";
  from: Checkout;
  to: Checkout;
  commonDir?: string;
}

/** One line of the journal, less its time. */
export type JournalEvent =
  | Created
  | RunEvent
  | Moved
  | { type: "scheduled"; plan: Plan }
  | { type: "unscheduled"; scheduleId: string }
  | ({ type: "skipped"; reason: "missed" | "overlap" } & Slot);

/** One line of the journal. */
export type StoredEvent = JournalEvent & { at: number };
