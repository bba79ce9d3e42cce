import { fault, hasCode, messageOf } from "@handrail/basics";
import type { Execute, RunContext } from "@handrail/bg-isolation";
import { type Ending, finalEnding } from "../job.js";
import { persistently } from "../retry.js";
import { awaitReports, bringHome, cleanUp, fetchReports } from "./collect.js";
import { Follower, goesOn, isLeaving } from "./follow.js";
import { type QueueExecutorOptions, type Settings, toSettings } from "./options.js";
import { findTicket, hasNoWorker, noWorkerNotice, sendJob } from "./send.js";
import type { Ticket } from "./ticket.js";
import { planTrip, remark, type Trip } from "./trip.js";

const JOB_LOST: Ending = {
  status: "interrupted",
  error: "Redis has lost the run's job, as after a restart without its data.",
};

/** The codes by which `BackgroundRuns` knows how a run ended. */
const CODES = {
  failed: "RUN_FAILED",
  interrupted: "RUN_INTERRUPTED",
  timeout: "RUN_TIMEOUT",
  cancelled: "RUN_CANCELLED",
};

/** An `execute` for `BackgroundRuns` that has each run done by a worker on the queue. */
export function queueExecutor<Meta = unknown>(options: QueueExecutorOptions): Execute<Meta> {
  const settings = toSettings(options);
  return Object.assign((context: RunContext) => execute(context, settings), {
    elsewhere: {
      sendsUncommitted: settings.sendUncommitted,
      send: (context: RunContext) => withTrip(context, settings, handOver),
    },
  });
}

/** Runs `action` with the queue open. A start reports an unreachable queue at once, and a run that has begun `persists`. */
async function withTrip<T>(
  context: RunContext,
  settings: Settings,
  action: (trip: Trip) => Promise<T>,
  { persists = false } = {},
): Promise<T> {
  const plan = await planTrip(context, settings);
  const { connect } = await import("../redis/connect.js");
  const signal = persists ? leavingSignal(context.signal) : context.signal;
  const open = () => connect(settings.address, signal);
  const link = await (persists ? persistently(open, signal) : open());
  try {
    return await action({ ...plan, link });
  } finally {
    link.close();
  }
}

async function handOver(trip: Trip): Promise<string | undefined> {
  if (await findTicket(trip)) return undefined;
  await sendJob(trip);
  return (await hasNoWorker(trip)) ? noWorkerNotice(trip) : undefined;
}

async function execute(context: RunContext, settings: Settings): Promise<string | undefined> {
  const { signal } = context;
  const {
    status,
    summary,
    error = "",
  } = await withTrip(context, settings, carryOut, { persists: true }).catch((cause: unknown) => {
    // Whatever went wrong here, the job and its work are still there.
    const isFinal = hasCode(cause, "RUN_INTERRUPTED", "UNCOMMITTED_EDITS", "NO_WORKTREE");
    throw isFinal ? cause : goesOn(messageOf(cause));
  });
  if (status === "completed") return summary;
  if (status !== "cancelled" || !signal.aborted || isLeaving(signal)) throw fault(CODES[status], error);
  // The worker knows only that it was told to stop, and not whether that was for the deadline.
  const reason = signal.reason as Error & { status: "cancelled" | "timeout" };
  throw fault(CODES[reason.status], `${reason.message} ${error}`.trim());
}

async function carryOut(trip: Trip): Promise<Ending> {
  const { context, tickets } = trip;
  const found = await findTicket(trip);
  if (isLeaving(context.signal)) throw context.signal.reason;
  if (!found && context.signal.aborted) return { status: "cancelled" };
  const ticket = found ?? (await sendJob(trip));
  const ending = ticket.ending ?? (await seeThrough(trip, ticket));
  await tickets.write({ ...ticket, ending });
  await cleanUp(trip);
  // Resuming such a run makes a new job, from the work so far.
  if (ending.status === "interrupted") await tickets.remove();
  return ending;
}

/** Follows the job to its end, and brings its work into the worktree. */
async function seeThrough(trip: Trip, ticket: Ticket): Promise<Ending> {
  const { signal } = trip.context;
  const told = await new Follower(trip, ticket).follow();
  const reports = await (told ? fetchReports : awaitReports)(trip, ticket, leavingSignal(signal));
  const ending = finalEnding(reports) ?? told;
  if (!ending && !signal.aborted && ticket.resent < trip.settings.retries) {
    remark(trip, `${JOB_LOST.error} Adding it again.`);
    return seeThrough(trip, await sendJob(trip, ticket.resent + 1));
  }
  await bringHome(trip, reports);
  return ending ?? (signal.aborted && !isLeaving(signal) ? { ...JOB_LOST, status: "cancelled" } : JOB_LOST);
}

/** A run that is cancelled still wants its work. Only a host that closes leaves the fetch for later. */
function leavingSignal(signal: AbortSignal): AbortSignal {
  const leaving = new AbortController();
  const forward = (): unknown => isLeaving(signal) && leaving.abort(signal.reason);
  signal.addEventListener("abort", forward, { once: true });
  forward();
  return leaving.signal;
}
