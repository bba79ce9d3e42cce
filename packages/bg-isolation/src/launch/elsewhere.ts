import type { RunRequest } from "../api/check.js";
import type { Elsewhere } from "../api/options.js";
import type { Host } from "../host/host.js";
import type { IsolatedRun, Run } from "../journal/run.js";
import { logPath, RunLog } from "../log/run-log.js";
import { contextOf } from "./context.js";

/** How this host hands runs to another machine, if its `execute` does. */
export function elsewhereOf(host: Host): Elsewhere | undefined {
  return host.options.execute?.elsewhere;
}

/** The request as a run on another machine takes it. Only the executor's own option sends the person's edits along. */
export function forElsewhere(request: RunRequest, { sendsUncommitted }: Elsewhere): RunRequest {
  const carryUncommitted = sendsUncommitted && (request.carryUncommitted ?? true);
  return { ...request, carryUncommitted, elsewhere: true };
}

/** Why this host cannot take the run up again. A run's worktree holds only what may go where it was started for. */
export function whyNotHere(host: Host, { request }: Run): string | undefined {
  if (Boolean(request.elsewhere) === Boolean(elsewhereOf(host))) return undefined;
  return request.elsewhere
    ? "It was sent to a queue, and this program is not set to use one."
    : "It ran on this machine, and this program is set to send its runs to a queue.";
}

/** Whether a run may still be working on another machine, with no host to follow it. */
export function mayGoOnElsewhere({ request, phase, outcome, discarded }: Run): boolean {
  return request.elsewhere === true && phase === "ended" && outcome?.status === "interrupted" && !discarded;
}

/** Hands a prepared run over, and passes on what the person should know. */
export async function sendRun(
  host: Host,
  run: IsolatedRun,
  cwd: string,
  signal?: AbortSignal,
): Promise<void> {
  const log = new RunLog(logPath(host.stateDir, run.runId));
  const attempt = { cwd, resumed: run.startedAt !== undefined, signal: signal ?? host.closing.signal, log };
  try {
    const notice = await elsewhereOf(host)?.send(contextOf(host, run, attempt));
    if (notice) host.noticeOnce(notice);
  } finally {
    await log.close();
  }
}
