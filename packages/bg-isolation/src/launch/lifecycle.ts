import { messageOf } from "@handrail/basics";
import type { StartResult } from "../api/results.js";
import type { Host } from "../host/host.js";
import type { Lease } from "../host/lease.js";
import { Stopped } from "../host/live-runs.js";
import { definedOnly, describeRun } from "../journal/describe.js";
import type { Outcome } from "../journal/events.js";
import type { Run } from "../journal/run.js";
import { logPath, RunLog } from "../log/run-log.js";
import { contextOf } from "./context.js";
import { callExecute, type Ending, stoppedBy } from "./execute.js";
import type { Site } from "./site.js";

/** A run that this host has recorded as its own. */
interface Attempt {
  run: Run;
  site: Site;
  lease: Lease;
  resumed: boolean;
}

/** Hands a run to the pool. From here on its fate goes to the inbox, and the lease is released at its end. */
export function enqueue(host: Host, attempt: Attempt): StartResult {
  const { runId, isolation, elsewhere, branch, worktreePath, unseen } = describeRun(attempt.run);
  host.live.add(runId, (stop) =>
    carryOut(host, attempt, stop).catch((error: unknown) =>
      host.noticeOnce(`Could not clean up after run ${runId}: ${messageOf(error)}`),
    ),
  );
  return definedOnly({ status: "started", runId, isolation, elsewhere, branch, worktreePath, unseen });
}

async function carryOut(host: Host, attempt: Attempt, stop: AbortController): Promise<void> {
  const { run, site, lease } = attempt;
  if (host.closing.signal.aborted) stop.abort(new Stopped("interrupted", "The run's host was closed."));
  const { elsewhere } = run.request;
  const hasSlot = !elsewhere && (await host.pool.enter(stop.signal));
  try {
    const ending: Ending =
      hasSlot || elsewhere ? await work(host, attempt, stop) : { outcome: stoppedBy(stop.signal) };
    const outcome = (await site.finish?.(run, ending.outcome, ending.straggler)) ?? ending.outcome;
    await recordEnd(host, run, outcome);
    await site.afterEnd?.(run);
  } finally {
    if (hasSlot) host.pool.leave();
    await lease.release();
  }
}

/** Puts a run's outcome in the inbox, and announces it. */
export async function recordEnd(host: Host, run: Run, outcome: Outcome): Promise<void> {
  await host.journal.conclude({ type: "ended", runId: run.runId, lease: run.lease, outcome });
  host.announceEnd(run);
}

async function work(host: Host, { run, site, resumed }: Attempt, stop: AbortController): Promise<Ending> {
  const { signal } = stop;
  const { timeoutMs, elsewhere } = run.request;
  const expire = (): void =>
    stop.abort(new Stopped("timeout", `The run passed its deadline of ${timeoutMs} ms.`));
  let deadline: NodeJS.Timeout | undefined;
  try {
    await host.journal.append({ type: "started", runId: run.runId });
    deadline = setTimeout(expire, timeoutMs);
    if (run.cancelRequested) host.live.cancel(run.runId);
    // A run that works elsewhere has begun already, and only `execute` can stop it.
    if (!elsewhere) {
      signal.throwIfAborted();
      await site.prepare?.(run, signal);
      signal.throwIfAborted();
    }
    const log = new RunLog(logPath(host.stateDir, run.runId));
    const ending = await callExecute(
      host.options.execute,
      contextOf(host, run, { cwd: site.cwd, resumed, signal, log }),
    );
    await log.close().catch((error: unknown) => {
      const fault = `Could not write the log: ${messageOf(error)}`;
      ending.outcome.error = [ending.outcome.error, fault].filter(Boolean).join("\n");
    });
    return ending;
  } catch (error) {
    return { outcome: signal.aborted ? stoppedBy(signal) : { status: "failed", error: messageOf(error) } };
  } finally {
    clearTimeout(deadline);
  }
}
