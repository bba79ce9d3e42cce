import { once } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import { codeOf, messageOf } from "@handrail/basics";
import type { Execute, RunContext } from "../api/options.js";
import { Stopped } from "../host/live-runs.js";
import type { Outcome } from "../journal/events.js";

/** How an attempt ended. `straggler` is an `execute` that has not stopped. */
export interface Ending {
  outcome: Outcome;
  straggler?: Promise<unknown>;
}

/** How long `execute` has to stop once its signal has aborted. */
const GRACE_MS = 3000;
/** The same for one that must reach another machine, and fetch the work from there. */
const GRACE_ELSEWHERE_MS = 120_000;

/** By these codes an `execute` says that its run was cut short, and did not fail. */
const ENDING_CODES: Record<string, Outcome["status"]> = {
  RUN_INTERRUPTED: "interrupted",
  RUN_TIMEOUT: "timeout",
  RUN_CANCELLED: "cancelled",
};

/** Calls the caller's `execute`, and gives up on one that does not stop when told to. */
export async function callExecute(execute: Execute | undefined, context: RunContext): Promise<Ending> {
  const { signal } = context;
  const elsewhere = execute?.elsewhere;
  const running = outcomeOf(execute, context);
  const outcome = await unlessOverdue(running, signal, elsewhere ? GRACE_ELSEWHERE_MS : GRACE_MS);
  if (!outcome) {
    const { status, error } = stoppedBy(signal);
    return {
      outcome: { status, error: `${error} It did not stop when told to, and may still be working.` },
      straggler: running,
    };
  }
  // Work that another machine finished counts, however late this one hears of it.
  if (!signal.aborted || elsewhere) return { outcome };
  return { outcome: { ...stoppedBy(signal), summary: outcome.summary } };
}

/** The outcome of a run whose signal has aborted. */
export function stoppedBy(signal: AbortSignal): Outcome {
  const { status, message } = signal.reason as Stopped;
  return { status, error: message };
}

async function outcomeOf(execute: Execute | undefined, context: RunContext): Promise<Outcome> {
  try {
    const summary = await execute?.(context);
    return { status: "completed", summary: typeof summary === "string" ? summary : undefined };
  } catch (error) {
    if (error instanceof Stopped && context.signal.aborted) return stoppedBy(context.signal);
    return { status: ENDING_CODES[codeOf(error) ?? ""] ?? "failed", error: messageOf(error) };
  }
}

/** Awaits `work`, but for no longer than `graceMs` once `signal` has aborted. */
async function unlessOverdue<T>(
  work: Promise<T>,
  signal: AbortSignal,
  graceMs: number,
): Promise<T | undefined> {
  if (!signal.aborted) await Promise.race([work, once(signal, "abort")]);
  if (!signal.aborted) return work;
  const timer = new AbortController();
  try {
    return await Promise.race([work, delay(graceMs, undefined, { signal: timer.signal })]);
  } finally {
    timer.abort();
  }
}
