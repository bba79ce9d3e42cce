import { messageOf } from "@handrail/basics";
import type { Job } from "bullmq";
import type { Ending, Order } from "../job.js";
import { pause } from "../retry.js";
import { salvage } from "./attempt.js";
import { toSettings, type WorkerOptions } from "./options.js";
import { takeJob } from "./take-job.js";

/** A worker that is taking jobs. */
export interface QueueWorker {
  /** The queue's address, without its password. */
  address: string;
  /** Takes no more jobs, stops its runs, pushes their work, and disconnects. With `drain` it lets them finish. */
  close(options?: { drain?: boolean }): Promise<void>;
}

/** How long a worker that closes waits for Redis. Its work is on the remote by then. */
const CLOSE_WAIT_MS = 5000;

/** Does the runs on a queue until it is closed. Rejects with QUEUE_UNREACHABLE if it cannot connect at first. */
export async function startWorker<Meta = unknown>(options: WorkerOptions<Meta>): Promise<QueueWorker> {
  const settings = toSettings(options as WorkerOptions);
  const { address, concurrency, lockMs, notice } = settings;
  const { connect, reconnecting, unreachable, WaitingError, Worker } = await import("../redis/connect.js");
  const link = await connect(address);
  const held = new Map<Job, { stop: AbortController; ending: Promise<Ending> }>();
  let isClosing = false;

  const processJob = async (job: Job<Order, Ending>, token?: string): Promise<Ending> => {
    const stop = new AbortController();
    if (isClosing) stop.abort("interrupted");
    const ending = takeJob(job, stop, link, settings);
    held.set(job, { stop, ending });
    const { status } = await ending.finally(() => held.delete(job));
    if (status !== "interrupted" || job.attemptsStarted > job.data.retries) return ending;
    // This fails if the job is no longer ours, and then BullMQ has put it back already.
    await job.moveToWait(token).catch(() => {});
    throw new WaitingError();
  };
  const worker = new Worker<Order, Ending>(address.name, processJob, {
    connection: { ...reconnecting(address), disconnectTimeout: 0 },
    concurrency,
    lockDuration: lockMs,
    stalledInterval: Math.ceil(lockMs / 3),
    // Each job says itself how often it may be tried.
    maxStalledCount: Number.MAX_SAFE_INTEGER,
    runRetryDelay: 1000,
  });

  // Another worker may have the job by now, and two must not work on it.
  worker.on("lockRenewalFailed", (ids) => {
    for (const [job, { stop }] of held) if (ids.includes(job.id ?? "")) stop.abort("interrupted");
  });
  let lastFault = "";
  worker.on("active", () => {
    lastFault = "";
  });
  worker.on("error", (error) => {
    if (messageOf(error) !== lastFault) notice(unreachable(address, error).message);
    lastFault = messageOf(error);
  });
  await worker.waitUntilReady();
  const salvaging = salvage(settings);

  return {
    address: address.label,
    async close({ drain = false } = {}) {
      isClosing ||= !drain;
      // This resolves once the queue knows how each job ended.
      const reported = worker.pause().catch(() => {});
      if (!drain) for (const { stop } of held.values()) stop.abort("interrupted");
      await salvaging;
      while (held.size > 0) await Promise.all([...held.values()].map(({ ending }) => ending));
      const closed = new AbortController();
      await Promise.race([reported, pause(CLOSE_WAIT_MS, closed.signal)]);
      closed.abort();
      await worker.close(true);
      link.close();
    },
  };
}
