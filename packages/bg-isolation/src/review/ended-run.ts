import { tmpdir } from "node:os";
import { exists } from "@handrail/basics";
import type { Refused } from "../api/results.js";
import type { Host } from "../host/host.js";
import { catchUp, lookAround } from "../host/recover.js";
import { type IsolatedRun, isIsolated, type Run } from "../journal/run.js";
import { saveRun } from "../save/save.js";
import { diffTrees, writeTree } from "../save/trees.js";
import { inRepository } from "../worktree/git.js";

/** The two trees or commits whose difference is a run's change. */
interface Change {
  run: IsolatedRun;
  baseline: string;
  work: string;
}

/** Runs `action` on a run that has ended, while nobody else acts on it. */
export async function withEndedRun<T>(
  host: Host,
  runId: string,
  signal: AbortSignal,
  action: (run: Run) => Promise<T>,
): Promise<T | Refused> {
  await lookAround(host);
  const run = await host.journal.find(runId);
  if (!run) return { status: "refused", reason: `There is no run ${JSON.stringify(runId)}.` };
  return host.withRunLock(
    runId,
    async (): Promise<T | Refused> => {
      await catchUp(host);
      if (run.phase === "ended") return action(run);
      return { status: "refused", reason: `Run ${runId} has not ended. Wait for it, or cancel it.` };
    },
    signal,
  );
}

/** Runs `action` on a run's change. A folder that a crash or a failed save left is saved first, whatever `signal` says. */
export function withChange<T>(
  host: Host,
  runId: string,
  signal: AbortSignal,
  action: (change: Change) => Promise<T>,
): Promise<T | Refused | { status: "nothing" }> {
  return withEndedRun(host, runId, signal, async (run): Promise<T | Refused | { status: "nothing" }> => {
    if (run.discarded) return { status: "refused", reason: `Run ${runId} was discarded.` };
    if (!isIsolated(run)) return { status: "nothing" };
    const { path, commonDir } = run.worktree;
    if (!(await exists(commonDir))) return { status: "refused", reason: `${commonDir} no longer exists.` };
    if (run.folder === "used" && (await exists(path))) {
      await saveRun(host.journal, run);
    } else if (run.folder === "used" && !run.saved) {
      return {
        status: "refused",
        reason: `${path} was removed before its work was saved. Look at ${run.branch}.`,
      };
    }
    const baseline = await startingPoint(run);
    return action({ run, baseline, work: run.saved?.work ?? baseline });
  });
}

/** The baseline, less those of the person's edits that the run dropped: their lack is not its change. */
async function startingPoint({ worktree, baseline, saved }: IsolatedRun): Promise<string> {
  const commit = saved?.base ?? baseline?.commit ?? worktree.head;
  const dropped = new Set(saved?.dropped);
  if (dropped.size === 0) return commit;
  const git = inRepository(worktree);
  const reversals = (await diffTrees(git, commit, worktree.head)).filter(({ path }) => dropped.has(path));
  return writeTree(git, tmpdir(), commit, reversals);
}
