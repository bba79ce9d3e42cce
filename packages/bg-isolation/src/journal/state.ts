import type { Checkout, Created, Moved, Plan, RunEvent, Slot, StoredEvent } from "./events.js";
import { afterMove } from "./moved.js";
import { changeOf, isSettled, type Run, type Schedule } from "./run.js";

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
  /** Where each checkout with a run or a schedule was last seen, by its mark. */
  readonly roots = new Map<string, string>();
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

  /** Takes in a run as it now is. */
  hold(run: Run): void {
    this.runs.set(run.runId, run);
    if (run.phase !== "ended") this.active.add(run);
    else if (isSettled(run)) this.#settled.add(run.runId);
  }

  /** Takes in the next event. */
  fold(event: StoredEvent): void {
    if (event.type === "created") this.#create(event);
    else if (event.type === "scheduled") this.#schedule(event.plan);
    else if (event.type === "moved") this.#move(event);
    else if (event.type === "unscheduled") this.schedules.delete(event.scheduleId);
    else if (event.type === "skipped") {
      const schedule = this.#take(event);
      if (schedule) schedule.lastSkip = { slot: event.slot, reason: event.reason };
    } else this.#update(event);
  }

  #schedule(plan: Plan | undefined): void {
    if (!plan?.request) return;
    this.schedules.set(plan.id, plan);
    this.#sight(plan.checkout);
  }

  #sight(checkout: Checkout | undefined): void {
    // A rename is for a `moved` event to record, which takes the earlier runs along.
    if (checkout?.mark && !this.roots.has(checkout.mark)) this.roots.set(checkout.mark, checkout.root);
  }

  #move(move: Moved): void {
    for (const each of [...this.runs.values(), ...this.schedules.values()]) {
      Object.assign(each, afterMove(each, move));
    }
    this.roots.delete(move.from.mark ?? "");
    this.#sight(move.to);
  }

  #take({ scheduleId, slot, nextAt }: Slot): Schedule | undefined {
    const schedule = this.schedules.get(scheduleId);
    if (schedule?.nextAt !== slot) return undefined;
    schedule.nextAt = nextAt;
    return schedule;
  }

  #create(event: Created & { at: number }): void {
    const { runId, cwd, checkout, parent, request, lease, worktree, branch, fire, at } = event;
    if (!request || this.runs.has(runId)) return;
    if (fire) {
      const schedule = this.#take(fire);
      if (!schedule) return;
      schedule.lastRunId = runId;
      if (fire.nextAt === undefined) this.schedules.delete(schedule.id);
    }
    this.#sight(checkout);
    this.hold({
      runId,
      cwd,
      checkout,
      parent,
      request,
      lease,
      worktree,
      branch,
      scheduleId: fire?.scheduleId,
      createdAt: at,
      phase: worktree ? "opening" : "queued",
      folder: worktree ? "fresh" : "none",
    });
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
