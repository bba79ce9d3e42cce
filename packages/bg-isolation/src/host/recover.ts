import { exists, messageOf } from "@handrail/basics";
import type { ResumeCandidate, RunResult } from "../api/results.js";
import type { Outcome } from "../journal/events.js";
import { type IsolatedRun, isIsolated, type Run } from "../journal/run.js";
import { worktreeListLock } from "../worktree/git.js";
import { clearGitLocks, removeFolder } from "../worktree/remove.js";
import { followMove } from "./follow-move.js";
import type { Host } from "./host.js";
import { clearStaleLock } from "./lease.js";
import { reportRun } from "./report.js";

const HOST_DIED: Outcome = {
  status: "interrupted",
  error: "The run's host process ended before the run did.",
};

/** Brings the host's view up to date, and ends the runs whose hosts have died. Runs no git. */
export async function catchUp({ journal, leases }: Host): Promise<void> {
  await journal.refresh();
  const lapsed = new Set<string>();
  for (const lease of new Set([...journal.state.active].map((run) => run.lease))) {
    if (!(await leases.isHeld(lease))) lapsed.add(lease);
  }
  if (lapsed.size === 0) return;
  // A living host gives its lease up after its last event, which may have come since the first read.
  await journal.refresh();
  const orphans = [...journal.state.active].filter((run) => lapsed.has(run.lease));
  await Promise.all(
    orphans.map(({ runId, lease, outcome = HOST_DIED }) =>
      journal.append({ type: "ended", runId, lease, outcome }),
    ),
  );
}

/** As {@link catchUp}, and also notices that the checkout has been renamed. */
export async function lookAround(host: Host): Promise<void> {
  await catchUp(host);
  await followMove(host);
}

/** Finishes the clean-ups that a crash cut short, and lists this workspace's interrupted runs. Runs no git. */
export async function scanResumeCandidates(host: Host): Promise<ResumeCandidate[]> {
  await lookAround(host);
  await host.leases.sweep();
  const workspace = await host.workspace();
  const candidates: ResumeCandidate[] = [];
  for (const run of host.journal.state.runs.values()) {
    if (run.cwd !== workspace || run.phase !== "ended") continue;
    const isInterrupted = run.outcome?.status === "interrupted" && !run.discarded;
    if (isIsolated(run) && (isInterrupted || run.folder === "removing")) await tidyUp(host, run);
    if (!isInterrupted || run.phase !== "ended") continue;
    const verdict = await judgeResume(run);
    if (verdict.canResume || !run.acknowledged)
      candidates.push({ ...((await reportRun(run)) as RunResult), ...verdict });
  }
  return candidates;
}

/** Whether an interrupted run can go on, and why. */
export async function judgeResume(run: Run): Promise<{ canResume: boolean; reason: string }> {
  if (!isIsolated(run)) {
    return { canResume: false, reason: `It ran in place, so partial edits may remain in ${run.cwd}.` };
  }
  const { path, commonDir, source } = run.worktree;
  const missing = run.folder === "used" ? path : source && !run.saved?.work ? source.root : commonDir;
  if (!(await exists(missing))) return { canResume: false, reason: `${missing} no longer exists.` };
  if (run.folder === "used") return { canResume: true, reason: `Its partial work is in ${path}.` };
  return {
    canResume: true,
    reason: run.saved?.work ? "Its partial work is saved." : "It had changed nothing yet.",
  };
}

/** Removes what a dead host left of a run, short of its work: a half-removed folder, and locks. */
async function tidyUp(host: Host, run: IsolatedRun): Promise<void> {
  const { worktree } = run;
  try {
    await host.withRunLock(run.runId, async () => {
      await host.journal.refresh();
      if (run.phase !== "ended") return;
      if (run.folder === "removing") await removeFolder(host.journal, run);
      else await clearGitLocks(worktree);
    });
    const lock = worktreeListLock(worktree);
    if (await exists(`${lock}.lock`)) await clearStaleLock(lock);
  } catch (error) {
    host.noticeOnce(`Could not clean up ${worktree.path}: ${messageOf(error)}`);
  }
}
