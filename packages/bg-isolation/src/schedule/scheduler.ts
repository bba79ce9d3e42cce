import { messageOf } from "@handrail/basics";
import type { Host } from "../host/host.js";
import { catchUp, lookAround } from "../host/recover.js";
import type { Schedule } from "../journal/run.js";
import { startRun } from "../launch/start.js";
import { slotAfter } from "./when.js";

/** Also how soon a schedule from another process, or a jump of the clock, is noticed. */
const POLL_MS = 1000;
/** A slot this late was missed even though the scheduler was on: the machine slept. */
const LATE_MS = 60_000;

/** Fires the schedules of a host's workspace. */
export class Scheduler {
  readonly #host: Host;
  readonly #firing = new Set<Schedule>();
  #startedAt: number | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(host: Host) {
    this.#host = host;
    host.closing.signal.addEventListener("abort", () => clearTimeout(this.#timer));
  }

  /** Starts firing, and resolves once the slots that are already due have been dealt with. */
  async start(): Promise<void> {
    this.#startedAt ??= Date.now();
    // The first look for due slots meets the same fault, and reports it.
    await lookAround(this.#host).catch(() => {});
    const { runs, schedules } = this.#host.journal.state;
    if (runs.size + schedules.size > 0) await this.#host.share();
    await this.wake();
  }

  /** Looks for due slots now, if the scheduler is on. Never rejects. */
  async wake(): Promise<void> {
    if (this.#startedAt === undefined || this.#host.closing.signal.aborted) return;
    await this.#host.track(this.#tick()).catch((error: unknown) => {
      this.#host.noticeOnce(`The scheduler failed, and will keep trying: ${messageOf(error)}`);
    });
  }

  async #tick(): Promise<void> {
    const host = this.#host;
    this.#sleep(POLL_MS);
    await catchUp(host);
    const workspace = await host.workspace();
    const now = Date.now();
    const own = [...host.journal.state.schedules.values()].filter(({ cwd }) => cwd === workspace);
    const untilNext = (): number =>
      own.reduce(
        (soonest, { nextAt = 0 }) => (nextAt > now ? Math.min(soonest, nextAt - Date.now()) : soonest),
        POLL_MS,
      );
    const due = own.filter((schedule) => (schedule.nextAt ?? Number.POSITIVE_INFINITY) <= now);
    this.#sleep(untilNext());
    await Promise.all(due.map((schedule) => this.#fire(schedule, now)));
    if (due.length > 0) this.#sleep(untilNext());
  }

  #sleep(ms: number): void {
    clearTimeout(this.#timer);
    if (!this.#host.closing.signal.aborted) this.#timer = setTimeout(() => void this.wake(), Math.max(0, ms));
  }

  async #fire(schedule: Schedule, now: number): Promise<void> {
    const { id: scheduleId, nextAt: slot } = schedule;
    if (slot === undefined || this.#firing.has(schedule)) return;
    this.#firing.add(schedule);
    try {
      const fire = { scheduleId, slot, nextAt: slotAfter(schedule, slot, now) };
      const reason = this.#reasonToSkip(schedule, slot, now);
      if (reason) await this.#host.journal.append({ type: "skipped", ...fire, reason });
      else await startRun(this.#host, schedule.request, { fire });
    } finally {
      this.#firing.delete(schedule);
    }
  }

  #reasonToSkip(schedule: Schedule, slot: number, now: number): "missed" | "overlap" | undefined {
    const wasMissed = slot < (this.#startedAt ?? now) || now - slot > LATE_MS;
    if (wasMissed && schedule.missed === "skip") return "missed";
    const last = this.#host.journal.state.runs.get(schedule.lastRunId ?? "");
    return !schedule.overlap && last && last.phase !== "ended" ? "overlap" : undefined;
  }
}
