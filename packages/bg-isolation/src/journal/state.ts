import type { RunRequest } from "../api/check.js";
import type { ScheduleInfo } from "../api/results.js";
import type {
  Baseline,
  Created,
  Outcome,
  Plan,
  RunEvent,
  Saved,
  Slot,
  StoredEvent,
  Worktree,
} from "./events.js";

/** All that the journal says of one run. */
export interface Run {
  runId: string;
  cwd: string;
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
  /** `"fresh"` holds no work yet, `"used"` may, and what `"removing"` holds must never be saved again. */
  folder: "fresh" | "used" | "removing" | "none";
  unseen?: string[];
  baseline?: Baseline;
  saved?: Saved;
  cancelRequested?: boolean;
  acknowledged?: boolean;
  applied?: boolean;
  discarded?: boolean;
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

/**
 * The journal's events, folded. Every process folds them in the file's order and so gets the same answer, which
 * settles a race between hosts without a lock. Events that it does not know are passed over.
 */
export class JournalState {
  /** Every run, but for those that {@link forgetSettled} has dropped. */
  readonly runs = new Map<string, Run>();
  /** The runs that have not ended. */
  readonly active = new Set<Run>();
  readonly schedules = new Map<string, Schedule>();
  /** Whether {@link runs} lacks any of the journal's runs. */
  hasForgotten = false;
  readonly #settled = new Set<string>();

  /** Drops the settled runs, other than those in `keep`. */
  forgetSettled(keep: ReadonlySet<string>): void {
    for (const runId of this.#settled) {
      if (!keep.has(runId) && this.runs.delete(runId)) this.hasForgotten = true;
    }
    this.#settled.clear();
  }

  /** Takes in the next event. */
  fold(event: StoredEvent): void {
    if (event.type === "created") this.#create(event);
    else if (event.type === "scheduled") this.#schedule(event.plan);
    else if (event.type === "unscheduled") this.schedules.delete(event.scheduleId);
    else if (event.type === "skipped") {
      const schedule = this.#take(event);
      if (schedule) schedule.lastSkip = { slot: event.slot, reason: event.reason };
    } else this.#update(event);
  }

  #schedule(plan: Plan | undefined): void {
    if (plan?.request) this.schedules.set(plan.id, plan);
  }

  #take({ scheduleId, slot, nextAt }: Slot): Schedule | undefined {
    const schedule = this.schedules.get(scheduleId);
    if (schedule?.nextAt !== slot) return undefined;
    schedule.nextAt = nextAt;
    return schedule;
  }

  #create({ runId, cwd, request, lease, worktree, branch, fire, at }: Created & { at: number }): void {
    if (!request || this.runs.has(runId)) return;
    if (fire) {
      const schedule = this.#take(fire);
      if (!schedule) return;
      schedule.lastRunId = runId;
      if (fire.nextAt === undefined) this.schedules.delete(schedule.id);
    }
    const run: Run = {
      runId,
      cwd,
      request,
      lease,
      worktree,
      branch,
      scheduleId: fire?.scheduleId,
      createdAt: at,
      phase: worktree ? "opening" : "queued",
      folder: worktree ? "fresh" : "none",
    };
    this.runs.set(runId, run);
    this.active.add(run);
  }

  #update(event: RunEvent & { at: number }): void {
    const run = this.runs.get(event.runId);
    if (!run) return;
    if (event.type === "withdrawn") {
      this.runs.delete(run.runId);
      this.active.delete(run);
      return;
    }
    Object.assign(run, changeOf(run, event));
    if (run.phase === "ended") this.active.delete(run);
    else this.active.add(run);
    if (isSettled(run)) this.#settled.add(run.runId);
    else this.#settled.delete(run.runId);
  }
}

function changeOf(run: Run, event: RunEvent & { at: number }): Partial<Run> {
  const isActive = run.phase !== "ended";
  switch (event.type) {
    case "opened":
      return isActive ? { phase: "queued", unseen: event.unseen ?? run.unseen } : {};
    case "started":
      return isActive ? { phase: "running", startedAt: event.at } : {};
    case "prepared":
      return { folder: "used", baseline: event.baseline };
    case "saved":
      return { saved: event.saved };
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
  cancelRequested: false,
  acknowledged: false,
  applied: false,
};
