import { resolve } from "node:path";
import { messageOf } from "@handrail/basics";
import type { RunRequest } from "../api/check.js";
import type { Host } from "../host/host.js";
import type { Outcome, Worktree } from "../journal/events.js";
import type { IsolatedRun } from "../journal/run.js";
import { saveRun } from "../save/save.js";
import { watchStashes } from "../stash/watch.js";
import { markAsRunsWorktree } from "../worktree/children.js";
import { type Contents, createWorktree } from "../worktree/create.js";
import { prepareWorktree } from "../worktree/prepare.js";
import { deleteRefs } from "../worktree/refs.js";
import { removeFolder } from "../worktree/remove.js";
import { sendRun } from "./elsewhere.js";
import type { Site } from "./site.js";
import { wrapUp, wrapUpLate, wrapUpParent } from "./wrap-up.js";

/** The error of a start that could not get its worktree, with the way on. */
export function isolationFailure(reason: string, { elsewhere, from }: RunRequest): string {
  const wayOn = elsewhere || from ? "" : '\nTo run in the folder itself instead, pass isolation: "none".';
  return `Could not give the run a worktree: ${reason.trim()}${wayOn}`;
}

/** The stages of a run in a worktree. */
export function worktreeSite(host: Host, worktree: Worktree): Site {
  const { journal } = host;
  let contents: Contents | undefined;
  let stopWatching: (() => Promise<void>) | undefined;
  const cwd = resolve(worktree.path, worktree.prefix);
  const prepare = async (run: IsolatedRun, signal: AbortSignal): Promise<void> => {
    // A resumed run whose folder was still there needs no second preparation.
    if (!contents) return;
    const baseline = await prepareWorktree(run, contents, host.options, signal);
    await journal.append({ type: "prepared", runId: run.runId, baseline });
  };
  return {
    cwd,
    async open(run: IsolatedRun, signal) {
      let isMade = false;
      try {
        contents = await createWorktree(run, signal);
        signal?.throwIfAborted();
        await journal.append({ type: "opened", runId: run.runId, unseen: contents.unseen });
        if (!run.request.elsewhere) return;
        await prepare(run, signal ?? host.closing.signal);
        isMade = true;
        await sendRun(host, run, cwd, signal);
      } catch (cause) {
        const leftover = await abandon(host, run).then(
          () => "",
          (error: unknown) =>
            `\nCleaning up ${worktree.path} and ${run.branch} failed too: ${messageOf(error)}`,
        );
        if (signal?.aborted) {
          // The caller gets only the signal's reason.
          if (leftover) host.noticeOnce(`A start was stopped.${leftover}`);
          throw new Error("It was stopped while its worktree was being made.", { cause });
        }
        const reason = messageOf(cause) + leftover;
        throw new Error(isMade ? reason : isolationFailure(reason, run.request), { cause });
      }
    },
    async reopen(run: IsolatedRun, signal) {
      if (run.request.elsewhere) await sendRun(host, run, cwd, signal);
    },
    async prepare(run: IsolatedRun, signal) {
      await prepare(run, signal);
      await markAsRunsWorktree(run, host.stateDir);
      stopWatching = await watchStashes(journal, run);
    },
    async finish(run: IsolatedRun, outcome, straggler) {
      const { lease } = run;
      // It may finish a write yet, so the folder stays until it has stopped.
      straggler?.then(() => tidyLate(host, run, lease));
      try {
        await stopWatching?.();
        // Work that goes on elsewhere must come back to the baseline that it left from.
        const isAwaited = run.request.elsewhere && outcome.status === "interrupted";
        if (run.folder !== "used") await abandon(host, run, outcome);
        else await (straggler || isAwaited ? saveRun(journal, run) : wrapUp(host, run, outcome));
        return outcome;
      } catch (error) {
        if (run.folder === "used") return unsaved(run, outcome, error);
        host.noticeOnce(`Could not clean up ${worktree.path}: ${messageOf(error)}`);
        return outcome;
      }
    },
    async afterEnd(run) {
      // A child that ended meanwhile found this run still going, and left the folder to it.
      if (run.awaitsChildren) await wrapUpParent(host, run.runId);
    },
  };
}

/** Takes back a worktree in which `execute` never ran. What an earlier attempt saved stays. */
async function abandon({ journal }: Host, run: IsolatedRun, outcome?: Outcome): Promise<void> {
  try {
    if (!run.saved?.work) await deleteRefs(run, { keepStrays: true });
  } finally {
    await removeFolder(journal, run, outcome);
  }
}

function unsaved(run: IsolatedRun, outcome: Outcome, cause: unknown): Outcome {
  const failure = `Could not save the run's work to ${run.branch}, so it stays in ${run.worktree.path}: ${messageOf(cause)}`;
  return {
    status: outcome.status === "completed" ? "failed" : outcome.status,
    summary: outcome.summary,
    error: outcome.error ? `${outcome.error}\n${failure}` : failure,
  };
}

async function tidyLate(host: Host, run: IsolatedRun, lease: string): Promise<void> {
  await host.live.done(run.runId);
  if (!host.closing.signal.aborted) await wrapUpLate(host, run.runId, (now) => now.lease === lease);
}
