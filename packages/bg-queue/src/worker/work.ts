import { rm } from "node:fs/promises";
import { hostname } from "node:os";
import { join, relative, resolve } from "node:path";
import { buffer } from "node:stream/consumers";
import { messageOf } from "@handrail/basics";
import type { RunContext, RunResult } from "@handrail/bg-isolation";
import { type Ending, finalEnding, type Order, WORKER_LOST } from "../job.js";
import { checkOrder } from "./admit.js";
import { type Attempt, deliver, endingOfAttempt, type Label, newAttempt, salvage } from "./attempt.js";
import { Clone } from "./clone.js";
import type { Settings } from "./options.js";
import { withSentFiles } from "./sent-files.js";

/** A job as the work sees it, without the queue. */
export interface Assignment {
  runId: string;
  order: Order;
  /** Counts from 1. */
  attempt: number;
  /** Aborts with "cancelled", or with "interrupted" if the worker closes or has lost the job. */
  signal: AbortSignal;
  log(output: Buffer): void;
}

/** Carries out one job. Whatever it did is on the remote by the time this resolves. */
export async function work(job: Assignment, settings: Settings): Promise<Ending> {
  const { runId, order, attempt, signal } = job;
  checkOrder(runId, order);
  if (attempt > 1) await salvage(settings, `${runId}-`);
  const clone = new Clone({ runId, ...order }, settings);
  const reports = await clone
    .fetch(signal)
    .catch((error: unknown) => (signal.aborted ? [] : Promise.reject(error)));
  if (!reports)
    return {
      status: "failed",
      error: `The worker did not find the run's starting commit at ${order.remote}. Is that the same repository on both machines?`,
    };
  const earlier = finalEnding(reports);
  // An earlier worker got to the end, and was lost before it could say so.
  if (earlier) return earlier;
  if (order.stop || signal.reason === "cancelled") return { status: "cancelled" };
  if (signal.aborted || attempt > order.retries + 1) return WORKER_LOST;
  if (attempt > 1) remark(job, `The run lost its worker. This is attempt ${attempt}, on ${hostname()}.`);
  return tryRun(job, settings, clone);
}

/** Each attempt begins at the starting commit, so that a command never meets its own half-done work unasked. */
async function tryRun(job: Assignment, settings: Settings, clone: Clone): Promise<Ending> {
  const { runId, order } = job;
  const { task, meta, remote, start, baseCommit, resumed, timeoutMs, setup } = order;
  const [cwd, env] = [join(clone.dir, order.prefix), { ...settings.env, ...order.env }];
  const execute = (context: RunContext<Label>): unknown =>
    withSentFiles(resolve(context.cwd, relative(cwd, clone.dir)), order.files, () =>
      settings.execute({ ...context, runId, meta, baseCommit, resumed, env }),
    );
  const attempt = await newAttempt(settings, runId, { cwd, env, execute });
  const { runs } = attempt;
  try {
    const label = { runId, remote, start, attempt: job.attempt };
    const started = await runs.start({ task, meta: label, from: start, timeoutMs, setup });
    if (started.status === "failed") {
      await rm(attempt.dir, { recursive: true, force: true });
      return { status: "failed", error: `On the worker: ${started.error}` };
    }
    const run = await runUntilStopped(job, runs, started.runId, settings);
    for (const line of remarksOn(run)) remark(job, line);
    await deliver(attempt, run, clone, endingOfAttempt(run));
    await clone
      .tidy()
      .catch((error: unknown) => settings.notice(`git gc failed in ${clone.dir}: ${messageOf(error)}`));
    return endingOfAttempt(run);
  } finally {
    await runs.close();
  }
}

/** Waits for the attempt's end, and passes a stop of the job on to it. */
async function runUntilStopped(
  job: Assignment,
  runs: Attempt["runs"],
  id: string,
  { notice }: Settings,
): Promise<RunResult<Label>> {
  const { runId, signal } = job;
  const stop = (): unknown =>
    (signal.reason === "cancelled" ? runs.cancel(id) : runs.close()).catch((error: unknown) =>
      notice(`Could not stop run ${runId}: ${messageOf(error)}`),
    );
  if (signal.aborted) stop();
  signal.addEventListener("abort", stop);
  return relayLog(job, runs, id).finally(() => signal.removeEventListener("abort", stop));
}

/** Passes the attempt's log on until it has ended. bg-isolation has bounded it already. */
async function relayLog(job: Assignment, runs: Attempt["runs"], id: string): Promise<RunResult<Label>> {
  let sent = 0;
  for await (const chunk of runs.log(id, { follow: true })) {
    sent += chunk.length;
    job.log(chunk);
  }
  const run = (await runs.wait(id)) as RunResult<Label>;
  // Closing ends the following early, so the log may have grown since.
  job.log((await buffer(runs.log(id))).subarray(sent));
  return run;
}

function remarksOn({ note, leftOut = [], unseen = [] }: RunResult): string[] {
  return [
    unseen.length > 0 && `The worker's worktree did not have: ${unseen.join(", ")}`,
    leftOut.length > 0 && `Ignored files that the run made are not saved: ${leftOut.join(", ")}`,
    note && `On ${hostname()}: ${note}`,
  ].filter((line) => typeof line === "string");
}

function remark(job: Assignment, text: string): void {
  job.log(Buffer.from(`[handrail] ${text}\n`));
}
