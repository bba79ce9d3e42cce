import { fault, messageOf } from "@handrail/basics";
import { VERSION } from "../job.js";
import { withoutPassword } from "../secrets.js";
import { composeOrder } from "./order.js";
import type { QueuedRun } from "./queued-run.js";
import type { Ticket } from "./ticket.js";

/** A job that nobody comes back for goes after 30 days. Its result stays on the remote. */
const KEPT = { age: 30 * 24 * 3600 };

/** The ticket of the run's job, if it has one. */
export async function findTicket(run: QueuedRun): Promise<Ticket | undefined> {
  const ticket = await run.tickets.read();
  if (ticket && ticket.queue !== queueOf(run)) {
    throw fault("OTHER_QUEUE", `The run went to ${ticket.queue}, and cannot be followed on ${queueOf(run)}.`);
  }
  if (ticket) return ticket;
  // The host may have been killed between adding the job and writing its ticket.
  const job = await run.link.queue.getJob(run.context.runId);
  return job && writeTicket(run, job.data.start, 0);
}

/** Pushes the starting commit, and adds the job. A failure leaves neither. */
export async function sendJob(run: QueuedRun, resent = 0): Promise<Ticket> {
  const { context, link, refs, url, settings } = run;
  const { runId, signal } = context;
  const order = await composeOrder(run);
  let isPushed = false;
  try {
    await refs.pushStart(order.start, signal);
    isPushed = true;
    const data = { ...order, retries: order.retries - resent };
    await link.queue.add("run", data, { jobId: runId, removeOnComplete: KEPT, removeOnFail: KEPT });
  } catch (error) {
    // Without its start ref, a job that was added after all is refused by its worker.
    if (resent === 0 && (isPushed || signal.aborted)) await refs.deleteStart().catch(() => {});
    signal.throwIfAborted();
    throw isPushed
      ? fault(
          "QUEUE_UNREACHABLE",
          `Cannot add to the queue at ${settings.address.label}: ${messageOf(error)}`,
        )
      : fault("REMOTE_UNREACHABLE", `Cannot push to the remote ${withoutPassword(url)}: ${messageOf(error)}`);
  }
  return writeTicket(run, order.start, resent);
}

/** Whether the queue is known to have no worker. Some hosted servers do not list their clients. */
export function hasNoWorker({ link }: QueuedRun): Promise<boolean> {
  return link.queue.getWorkersCount().then(
    (count) => count === 0,
    () => false,
  );
}

/** What the person is told of a queue without workers. */
export function noWorkerNotice(run: QueuedRun): string {
  return `No worker is on ${queueOf(run)}. Run ${run.context.runId} waits for one until its deadline.`;
}

async function writeTicket(run: QueuedRun, start: string, resent: number): Promise<Ticket> {
  const ticket = { version: VERSION, queue: queueOf(run), start, logRows: 0, resent };
  await run.tickets.write(ticket);
  return ticket;
}

function queueOf({ settings: { address } }: QueuedRun): string {
  return `the queue "${address.name}" at ${address.label}`;
}
