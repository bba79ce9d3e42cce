import { once } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import { fault, hasCode, toDuration } from "@handrail/basics";
import type { WaitOptions } from "../api/options.js";
import type { CancelResult, RunResult, WaitResult } from "../api/results.js";
import type { Host } from "./host.js";
import { catchUp } from "./recover.js";
import { reportRun } from "./report.js";
import { bounded } from "./stoppable.js";

const POLL_MS = 100;
/** How long `cancel` waits for another process to stop a run and save its work. */
const CONFIRM_MS = 30_000;

/** Resolves when the run has ended, whichever process hosts it. */
export function waitForRun(host: Host, runId: string, options: WaitOptions): Promise<WaitResult> {
  const overdue = (ms: number): Error => fault("WAIT_TIMEOUT", `Run ${runId} is still going after ${ms} ms.`);
  return bounded(options, overdue, async (signal) => {
    const givenUp = once(signal, "abort");
    for (;;) {
      const done = host.live.done(runId);
      if (done) await Promise.race([done, givenUp]);
      await catchUp(host);
      const run = await host.journal.find(runId);
      if (!run) return { status: "not-found", runId };
      if (run.phase === "ended") return (await reportRun(run)) as RunResult;
      signal.throwIfAborted();
      if (host.closing.signal.aborted && !host.live.done(runId)) {
        throw fault("CLOSED", `Closed while waiting for run ${runId}, which goes on in another process.`);
      }
      await delay(POLL_MS);
    }
  });
}

/** Stops a queued or running run, whichever process hosts it, and waits until its work is saved. */
export async function cancelRun(
  host: Host,
  runId: string,
  { signal, timeoutMs }: WaitOptions,
): Promise<CancelResult> {
  const limit = timeoutMs === undefined ? undefined : toDuration("timeoutMs", timeoutMs);
  signal?.throwIfAborted();
  const isOurs = host.live.done(runId) !== undefined;
  if (!isOurs) await catchUp(host);
  const run = await host.journal.find(runId);
  if (!run) return { status: "not-found" };
  if (run.phase === "ended") return { status: "already-ended" };
  if (isOurs) host.live.cancel(runId);
  else await host.journal.append({ type: "cancel-requested", runId });
  try {
    const { status } = await waitForRun(host, runId, {
      signal,
      timeoutMs: limit ?? (isOurs ? undefined : CONFIRM_MS),
    });
    if (status === "interrupted" && run.request.elsewhere) return { status: "requested" };
    return { status: status === "cancelled" ? "cancelled" : "already-ended" };
  } catch (error) {
    if (hasCode(error, "WAIT_TIMEOUT", "CLOSED")) return { status: "requested" };
    throw error;
  }
}
