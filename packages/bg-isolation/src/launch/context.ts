import type { RunContext } from "../api/options.js";
import type { Host } from "../host/host.js";
import { describeRun, fromWorkspace } from "../journal/describe.js";
import { isIsolated, type Run } from "../journal/run.js";
import type { RunLog } from "../log/run-log.js";
import { liveChildren } from "../worktree/children.js";

type Attempt = Pick<RunContext, "cwd" | "resumed" | "signal"> & { log: RunLog };

/** What `execute` is told about one attempt at a run. */
export function contextOf(host: Host, run: Run, { log, ...attempt }: Attempt): RunContext {
  const { runId, task, meta, isolation, unseen = [] } = describeRun(run);
  const { worktree, baseline } = run;
  return {
    ...attempt,
    runId,
    task,
    meta,
    isolation,
    parentCwd: host.cwd,
    checkoutRoot: worktree?.root,
    baseCommit: worktree?.head,
    startCommit: baseline?.commit,
    timeoutMs: run.request.timeoutMs,
    setup: run.request.setup,
    unseen: worktree && unseen,
    lacking: worktree && fromWorkspace(worktree.prefix, baseline?.lacking ?? []),
    log: (output) => log.write(output),
    children: async () => (isIsolated(run) ? liveChildren(run) : []),
  };
}
