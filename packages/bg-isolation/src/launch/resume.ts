import { messageOf } from "@handrail/basics";
import type { StartResult } from "../api/results.js";
import type { Host } from "../host/host.js";
import { catchUp, judgeResume, lookAround } from "../host/recover.js";
import { describeRun } from "../journal/describe.js";
import { type IsolatedRun, isIsolated, type Run } from "../journal/run.js";
import { linkToRepository } from "../worktree/create.js";
import { whyBranchMustStay } from "../worktree/refs.js";
import { clearGitLocks, removeFolder } from "../worktree/remove.js";
import { whyNotHere } from "./elsewhere.js";
import { enqueue } from "./lifecycle.js";
import { CLOSED } from "./start.js";
import { worktreeSite } from "./worktree-site.js";

/** Queues an interrupted run again, in a worktree that holds its partial work. One that is `toCancel` is sent nowhere. */
export async function resumeRun(
  host: Host,
  runId: string,
  signal: AbortSignal,
  { toCancel = false } = {},
): Promise<StartResult> {
  if (host.closing.signal.aborted) return { ...CLOSED };
  const failed = (reason: string): StartResult => ({
    status: "failed",
    error: `Cannot resume run ${runId}. ${reason}`,
  });
  try {
    await lookAround(host);
    const run = await host.journal.find(runId);
    if (!run) return failed("There is no such run.");
    return await host.withRunLock(
      runId,
      async () => {
        await catchUp(host);
        const obstacle = await obstacleTo(host, run);
        return obstacle === undefined && isIsolated(run)
          ? reopen(host, run, signal, toCancel)
          : failed(obstacle ?? "");
      },
      signal,
    );
  } catch (error) {
    signal.throwIfAborted();
    return failed(messageOf(error));
  }
}

async function obstacleTo(host: Host, run: Run): Promise<string | undefined> {
  const { status } = describeRun(run);
  if (!host.options.execute)
    return `Only the program that started it can, which keeps its runs in ${host.stateDir}.`;
  if (run.cwd !== (await host.workspace())) return `It belongs to the workspace ${run.cwd}.`;
  if (run.discarded) return "It was discarded.";
  if (status !== "interrupted")
    return `Its status is "${status}", and only an interrupted run can be resumed.`;
  const { canResume, reason } = await judgeResume(run);
  if (!canResume) return reason;
  return whyNotHere(host, run) ?? (isIsolated(run) ? whyBranchMustStay(run) : undefined);
}

async function reopen(
  host: Host,
  run: IsolatedRun,
  signal: AbortSignal,
  toCancel: boolean,
): Promise<StartResult> {
  signal.throwIfAborted();
  const { journal } = host;
  const { runId } = run;
  const site = worktreeSite(host, run.worktree);
  const fresh = run.folder !== "used";
  if (fresh) await removeFolder(journal, run);
  else await Promise.all([clearGitLocks(run.worktree), linkToRepository(run.worktree)]);
  const lease = await host.leases.take();
  try {
    await journal.append({ type: "resumed", runId, lease: lease.id, fresh });
    if (fresh) await site.open?.(run, signal);
    else if (!toCancel) await site.reopen?.(run, signal);
    if (toCancel) await journal.append({ type: "cancel-requested", runId });
  } catch (error) {
    const outcome = { status: "interrupted", error: messageOf(error) } as const;
    await journal.conclude({ type: "ended", runId, lease: lease.id, outcome });
    await lease.release();
    throw error;
  }
  return enqueue(host, { run, site, lease, resumed: true });
}
