import { fault, hasCode, messageOf } from "@handrail/basics";
import type { Execute, RunContext } from "@handrail/bg-isolation";
import { type Ending, finalEnding } from "../job.js";
import { withRetries } from "../retry.js";
import { awaitReports, cleanUp, fetchReports, mergeIntoWorktree } from "./collect.js";
import { Follower, isHostClosing, stillQueued } from "./follow.js";
import { type QueueExecutorOptions, type Settings, toSettings } from "./options.js";
import { locateRun, type QueuedRun, remark } from "./queued-run.js";
import { findTicket, hasNoWorker, noWorkerNotice, sendJob } from "./send.js";
import type { Ticket } from "./ticket.js";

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
      send: (context: RunContext) => withQueue(context, settings, handOver),
    },
  });
}

/** Runs `action` with the queue open. An unreachable queue fails at once, unless the run has begun and so `persists`. */
async function withQueue<T>(
  context: RunContext,
  settings: Settings,
  action: (run: QueuedRun) => Promise<T>,
  { persists = false } = {},
): Promise<T> {
  const plan = await locateRun(context, settings);
  const { connect } = await import("../redis/connect.js");
  const signal = persists ? hostClosingSignal(context.signal) : context.signal;
  const open = () => connect(settings.address, signal);
  const link = await (persists ? withRetries(open, signal) : open());
  try {
    return await action({ ...plan, link });
  } finally {
    link.close();
  }
}

async function handOver(run: QueuedRun): Promise<string | undefined> {
  if (await findTicket(run)) return undefined;
  await sendJob(run);
  return (await hasNoWorker(run)) ? noWorkerNotice(run) : undefined;
}

async function execute(context: RunContext, settings: Settings): Promise<string | undefined> {
  const { signal } = context;
  const ending = await withQueue(context, settings, carryOut, { persists: true }).catch((cause: unknown) => {
    // Whatever went wrong here, the job and its work are still there.
    const isFinal = hasCode(cause, "RUN_INTERRUPTED", "UNCOMMITTED_EDITS", "NO_WORKTREE");
    throw isFinal ? cause : stillQueued(messageOf(cause));
  });
  const { status, summary, error = "" } = ending;
  if (status === "completed") return summary;
  if (status !== "cancelled" || !signal.aborted || isHostClosing(signal)) throw fault(CODES[status], error);
  // The worker knows only that it was told to stop, and not whether that was for the deadline.
  const reason = signal.reason as Error & { status: "cancelled" | "timeout" };
  throw fault(CODES[reason.status], `${reason.message} ${error}`.trim());
}

async function carryOut(run: QueuedRun): Promise<Ending> {
  const { context, tickets } = run;
  const found = await findTicket(run);
  if (isHostClosing(context.signal)) throw context.signal.reason;
  if (!found && context.signal.aborted) return { status: "cancelled" };
  const ticket = found ?? (await sendJob(run));
  const ending = ticket.ending ?? (await followToEnd(run, ticket));
  await tickets.write({ ...ticket, ending });
  await cleanUp(run);
  // Resuming such a run makes a new job, from the work so far.
  if (ending.status === "interrupted") await tickets.remove();
  return ending;
}

/** Follows the job to its end, and brings its work into the worktree. */
async function followToEnd(run: QueuedRun, ticket: Ticket): Promise<Ending> {
  const { signal } = run.context;
  const told = await new Follower(run, ticket).follow();
  const reports = await (told ? fetchReports : awaitReports)(run, ticket, hostClosingSignal(signal));
  const ending = finalEnding(reports) ?? told;
  if (!ending && !signal.aborted && ticket.resent < run.settings.retries) {
    remark(run, `${JOB_LOST.error} Adding it again.`);
    return followToEnd(run, await sendJob(run, ticket.resent + 1));
  }
  await mergeIntoWorktree(run, reports);
  return (
    ending ?? (signal.aborted && !isHostClosing(signal) ? { ...JOB_LOST, status: "cancelled" } : JOB_LOST)
  );
}

/** A run that is cancelled still wants its work. Only a host that closes leaves the fetch for later. */
function hostClosingSignal(signal: AbortSignal): AbortSignal {
  const closing = new AbortController();
  const forward = (): void => {
    if (isHostClosing(signal)) closing.abort(signal.reason);
  };
  signal.addEventListener("abort", forward, { once: true });
  forward();
  return closing.signal;
}
