import { fault, messageOf } from "@handrail/basics";
import { VERSION } from "../job.js";
import { withoutPassword } from "../secrets.js";
import { writeOrder } from "./order.js";
import type { Ticket } from "./ticket.js";
import type { Trip } from "./trip.js";

/** A job that nobody comes back for goes after 30 days. Its result stays on the remote. */
const KEPT = { age: 30 * 24 * 3600 };

/** The ticket of the run's job, if it has one. */
export async function findTicket(trip: Trip): Promise<Ticket | undefined> {
  const ticket = await trip.tickets.read();
  if (ticket && ticket.queue !== queueOf(trip)) {
    throw fault(
      "OTHER_QUEUE",
      `The run went to ${ticket.queue}, and cannot be followed on ${queueOf(trip)}.`,
    );
  }
  if (ticket) return ticket;
  // The host may have been killed between adding the job and writing its ticket.
  const job = await trip.link.queue.getJob(trip.context.runId);
  return job && issue(trip, job.data.start, 0);
}

/** Pushes the starting commit, and adds the job. A failure leaves neither. */
export async function sendJob(trip: Trip, resent = 0): Promise<Ticket> {
  const { context, link, refs, url, settings } = trip;
  const { runId, signal } = context;
  const order = await writeOrder(trip);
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
  return issue(trip, order.start, resent);
}

/** Whether the queue is known to have no worker. Some hosted servers do not list their clients. */
export function hasNoWorker({ link }: Trip): Promise<boolean> {
  return link.queue.getWorkersCount().then(
    (count) => count === 0,
    () => false,
  );
}

/** What the person is told of a queue without workers. */
export function noWorkerNotice(trip: Trip): string {
  return `No worker is on ${queueOf(trip)}. Run ${trip.context.runId} waits for one until its deadline.`;
}

async function issue(trip: Trip, start: string, resent: number): Promise<Ticket> {
  const ticket = { version: VERSION, queue: queueOf(trip), start, logRows: 0, resent };
  await trip.tickets.write(ticket);
  return ticket;
}

function queueOf({ settings: { address } }: Trip): string {
  return `the queue "${address.name}" at ${address.label}`;
}
