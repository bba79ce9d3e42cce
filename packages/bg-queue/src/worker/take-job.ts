import { messageOf } from "@handrail/basics";
import type { Job } from "bullmq";
import type { Ending, Order } from "../job.js";
import type { Link } from "../redis/connect.js";
import { pause } from "../retry.js";
import type { Settings } from "./options.js";
import { work } from "./work.js";

const WATCH_MS = 300;

/** Does a job while it listens to the queue. `stop` is aborted with "interrupted" by a worker that closes or loses it. */
export async function takeJob(
  job: Job<Order, Ending>,
  stop: AbortController,
  link: Link,
  settings: Settings,
): Promise<Ending> {
  const { id: runId = "", data: order, attemptsStarted: attempt } = job;
  const done = new AbortController();
  // The rows go out in order, and wait in the client while Redis is away. They fail only if the job is gone.
  const log = (output: Buffer): void => {
    if (output.length > 0) job.log(output.toString("base64")).catch(() => {});
  };
  void watch(runId, link, stop, done.signal);
  settings.notice(`Run ${runId} began.`);
  const ending = await work({ runId, order, attempt, signal: stop.signal, log }, settings).catch(
    (error: unknown): Ending => ({ status: "failed", error: messageOf(error) }),
  );
  done.abort();
  settings.notice(`Run ${runId} ended: ${ending.status}. ${ending.error ?? ""}`.trim());
  return ending;
}

/** BullMQ has no way to cancel from another process, so the request comes in the job's data. */
async function watch(
  runId: string,
  { queue }: Link,
  stop: AbortController,
  done: AbortSignal,
): Promise<void> {
  for (await pause(WATCH_MS, done); !done.aborted; await pause(WATCH_MS, done)) {
    // While Redis is away, the run goes on.
    const job = await queue.getJob(runId).catch(() => "unknown" as const);
    if (job === undefined) stop.abort("interrupted");
    else if (job !== "unknown" && job.data.stop) stop.abort("cancelled");
  }
}
