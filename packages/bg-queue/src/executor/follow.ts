import { fault, messageOf } from "@handrail/basics";
import { type Ending, WORKER_LOST } from "../job.js";
import { pause } from "../retry.js";
import { type QueuedRun, remark } from "./queued-run.js";
import { hasNoWorker, noWorkerNotice } from "./send.js";
import type { Ticket } from "./ticket.js";

const POLL_MS = 100;
const LOG_BATCH = 64;
/** Workers are counted once in this many polls. */
const COUNT_EVERY = 10;
/** A queue is deserted after this many counts without a worker. After Redis has restarted, they need a moment. */
const DESERTED_AFTER = 4;
/** How long a stopped run tries to reach Redis, and how long it waits in all for its worker to confirm. */
const REACH_MS = 10_000;
const CONFIRM_MS = 75_000;

/** Follows one job on the queue. It polls, since no event would reach a laptop that sleeps. */
export class Follower {
  readonly #run: QueuedRun;
  readonly #ticket: Ticket;
  #polls = 0;
  #emptyCounts = 0;

  constructor(run: QueuedRun, ticket: Ticket) {
    this.#run = run;
    this.#ticket = ticket;
  }

  /** Copies the log until the job has ended. Gives `undefined` if Redis no longer knows the job. */
  async follow(): Promise<Ending | undefined> {
    const { signal } = this.#run.context;
    let stoppedAt = 0;
    let isAway = false;
    for (;;) {
      if (isHostClosing(signal)) throw stillQueued("The run's host was closed.");
      if (signal.aborted) stoppedAt ||= performance.now();
      try {
        const ending = await this.#look();
        if (ending !== "going") return ending;
        isAway = false;
      } catch (error) {
        if (!isAway) remark(this.#run, `Lost the queue, and keep trying: ${messageOf(error)}`);
        isAway = true;
      }
      if (stoppedAt && performance.now() - stoppedAt > (isAway ? REACH_MS : CONFIRM_MS)) {
        throw stillQueued(
          `${messageOf(signal.reason)} ${isAway ? "The queue is out of reach" : "Its worker has not confirmed that"}.`,
        );
      }
      await pause(POLL_MS, signal.aborted ? undefined : signal);
    }
  }

  async #look(): Promise<Ending | "going" | undefined> {
    const { context, link } = this.#run;
    // Asked first, since the log is whole by the time that the job has ended.
    const state = await link.queue.getJobState(context.runId);
    await this.#copyLog();
    if (state === "unknown") return undefined;
    if (state === "completed" || state === "failed") {
      const job = await link.queue.getJob(context.runId);
      return job && (state === "failed" ? { status: "failed", error: job.failedReason } : job.returnvalue);
    }
    if (context.signal.aborted && !isHostClosing(context.signal)) return this.#stop(state === "active");
    return this.#polls++ % COUNT_EVERY === 0 ? this.#countWorkers(state === "active") : "going";
  }

  async #copyLog(): Promise<void> {
    const { context, link, tickets } = this.#run;
    const ticket = this.#ticket;
    for (;;) {
      const { logs, count } = await link.queue.getJobLogs(
        context.runId,
        ticket.logRows,
        ticket.logRows + LOG_BATCH - 1,
      );
      // Redis has come back with an older state.
      ticket.logRows = Math.min(ticket.logRows, count) + logs.length;
      if (logs.length === 0) return;
      for (const row of logs) context.log(Buffer.from(row, "base64"));
      await tickets.write(ticket, { sync: false });
    }
  }

  /** BullMQ removes only a job that no worker holds. One that does is told through the job's data. */
  async #stop(wasTaken: boolean): Promise<Ending | "going"> {
    const { context, link } = this.#run;
    if (await link.queue.remove(context.runId)) {
      const waited = (await hasNoWorker(this.#run)) ? "The queue has no worker." : "No worker had taken it.";
      return { status: "cancelled", error: wasTaken ? WORKER_LOST.error : waited };
    }
    const job = await link.queue.getJob(context.runId);
    if (job && !job.data.stop) await job.updateData({ ...job.data, stop: true });
    return "going";
  }

  /** BullMQ leaves it to other workers to notice one that has died. If it was the last, only we can. */
  async #countWorkers(wasTaken: boolean): Promise<Ending | "going"> {
    const { context, link, settings } = this.#run;
    this.#emptyCounts = (await hasNoWorker(this.#run)) ? this.#emptyCounts + 1 : 0;
    const givesUp = wasTaken && settings.retries <= this.#ticket.resent;
    if (givesUp && this.#emptyCounts >= DESERTED_AFTER)
      return (await link.queue.remove(context.runId)) ? WORKER_LOST : "going";
    const isNews = wasTaken ? this.#emptyCounts === DESERTED_AFTER : this.#emptyCounts === 1;
    if (isNews) remark(this.#run, noWorkerNotice(this.#run));
    return "going";
  }
}

/** Whether the host is closing, which leaves the job alone. */
export function isHostClosing(signal: AbortSignal): boolean {
  return signal.aborted && (signal.reason as { status?: string }).status === "interrupted";
}

/** The error that ends a run as `interrupted` here, while its job stays where it is. */
export function stillQueued(reason: string): Error {
  return fault("RUN_INTERRUPTED", `${reason} Its job stays on the queue: resume the run to get its result.`);
}
