import type { RunRequest } from "../api/check.js";
import type { ScheduleInfo } from "../api/results.js";
import type {
  Baseline,
  Checkout,
  Outcome,
  Parent,
  Plan,
  RunEvent,
  Saved,
  Stash,
  Worktree,
} from "./events.js";

/** All that the journal says of one run. */
export interface Run {
  runId: string;
  cwd: string;
  checkout?: Checkout;
  parent?: Parent;
  request: RunRequest;
  lease: string;
  scheduleId?: string;
  /** `"opening"`: `start` has not resolved, and may still fail. */
  phase: "opening" | "queued" | "running" | "ended";
  /** Known before the run has ended if only the clean-up is left. */
  outcome?: Outcome;
  createdAt: number;
  startedAt?: number;
  endedAt?: number;
  worktree?: Worktree;
  branch?: string;
  /** The worktree's folder. `"fresh"` holds no work yet, `"used"` may, and `"removing"` must never be saved again. */
  folder: "fresh" | "used" | "removing" | "none";
  unseen?: string[];
  baseline?: Baseline;
  /** The stash entries that were seen since it began or was last saved, the newest first. */
  stashes?: SeenStash[];
  saved?: Saved;
  /** Its folder is only kept for the runs that were started in it. */
  awaitsChildren?: boolean;
  cancelRequested?: boolean;
  acknowledged?: boolean;
  applied?: boolean;
  discarded?: boolean;
}

/** A stash entry that was seen while a run went on. It `isLate` if it was made after the run began. */
export interface SeenStash extends Stash {
  isLate?: boolean;
  wasDropped?: boolean;
}

/** A run with a worktree. */
export type IsolatedRun = Run & { worktree: Worktree; branch: string };

/** All that the journal says of one schedule. */
export type Schedule = Plan & Pick<ScheduleInfo, "lastRunId" | "lastSkip">;

/** Whether a run has, or had, a worktree. */
export function isIsolated(run: Run): run is IsolatedRun {
  return run.worktree !== undefined && run.branch !== undefined;
}

/** Whether a run is over for good: out of the inbox, with nothing to resume, apply or clean up. */
export function isSettled(run: Run): boolean {
  if (run.phase !== "ended" || !run.acknowledged || run.folder !== "none") return false;
  if (run.discarded || !isIsolated(run)) return true;
  return run.saved?.work === undefined && run.outcome?.status !== "interrupted";
}

/** Whether a list of stash entries has this one. */
export function isIn(stashes: Stash[], { id }: Stash): boolean {
  return stashes.some((stash) => stash.id === id);
}

/** What an event changes of its run. */
export function changeOf(run: Run, event: RunEvent & { at: number }): Partial<Run> {
  const isActive = run.phase !== "ended";
  switch (event.type) {
    case "opened":
      return isActive ? { phase: "queued", unseen: event.unseen ?? run.unseen } : {};
    case "started":
      return isActive ? { phase: "running", startedAt: event.at } : {};
    case "prepared":
      return { folder: "used", baseline: event.baseline };
    case "stashes":
      return { stashes: withSighting(run.stashes, event.stashes) };
    case "saved": {
      // A folder that was kept can gain work after the run was applied.
      const isSame = run.saved?.tree === undefined || run.saved.tree === event.saved.tree;
      return { saved: event.saved, stashes: undefined, applied: run.applied && isSame };
    }
    case "awaits-children":
      return { awaitsChildren: true };
    case "removing":
      return { folder: "removing", outcome: event.outcome ?? run.outcome };
    case "removed":
      return { folder: "none" };
    case "ended":
      // A host that saw an old lease lapse may be late: the run has ended, or been resumed, since.
      if (!isActive || event.lease !== run.lease) return {};
      return { phase: "ended", outcome: event.outcome, endedAt: event.at };
    case "resumed":
      return {
        ...NEW_ATTEMPT,
        lease: event.lease,
        folder: event.fresh ? "fresh" : run.folder,
        saved: run.saved?.work ? run.saved : undefined,
      };
    case "cancel-requested":
      return { cancelRequested: true };
    case "acknowledged":
      return isActive ? {} : { acknowledged: true };
    case "applied":
      return { applied: true };
    case "discarded":
      return { discarded: true, acknowledged: true, saved: {} };
    default:
      return {};
  }
}

const NEW_ATTEMPT: Partial<Run> = {
  phase: "queued",
  outcome: undefined,
  endedAt: undefined,
  awaitsChildren: false,
  cancelRequested: false,
  acknowledged: false,
  applied: false,
};

function withSighting(known: SeenStash[] | undefined, listed: Stash[]): SeenStash[] {
  if (!known) return listed;
  return [
    ...listed.filter((stash) => !isIn(known, stash)).map((stash) => ({ ...stash, isLate: true })),
    ...known.map((stash) => (isIn(listed, stash) ? stash : { ...stash, wasDropped: true })),
  ];
}
