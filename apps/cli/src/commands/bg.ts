import type { Isolation } from "@handrail/bg-isolation";
import { withRun } from "../background/find-run.js";
import { type Answer, startHost } from "../background/handshake.js";
import { type QueueFlags, queueOfFlags, queueOfRun } from "../background/queued.js";
import { UsageError } from "../terminal/failure.js";
import { type JsonOption, listing, report, warn } from "../terminal/output.js";
import { abortOn } from "../terminal/signals.js";

interface BgOptions extends JsonOption, QueueFlags {
  isolation: Isolation | "auto";
  timeout?: number;
  setup?: string;
  carry: boolean;
}

/** `handrail bg`: starts a command that outlives this shell, and returns once it is running. */
export async function bg(command: string[], options: BgOptions): Promise<number> {
  const queue = queueOfFlags(options);
  if (queue && options.isolation === "none")
    throw new UsageError("A run on the queue cannot work in this folder: leave out --isolation none.");
  // Not SIGHUP: a run outlives its terminal from the start.
  const signal = abortOn("SIGINT", "SIGTERM");
  const result = await startHost(
    {
      command,
      queue,
      task: command.map((word) => (/^[^\s'"]+$/.test(word) ? word : JSON.stringify(word))).join(" "),
      isolation: options.isolation,
      timeoutMs: options.timeout,
      setup: options.setup === undefined ? undefined : { command: options.setup },
      carryUncommitted: options.carry,
    },
    signal,
  );
  return reportStart(result, options);
}

/** `handrail resume`: goes back to an interrupted run's job, or sends the run again if it lost its worker. */
export async function resume(id: string, options: JsonOption & { queue?: string }): Promise<number> {
  const run = await withRun(id, async (_, found) => found);
  const queue = queueOfRun(run, options.queue);
  if (!queue)
    throw new Error(`Run ${run.runId} was not started by handrail bg --queue, so it cannot be resumed here.`);
  const request = { resume: run.runId, cwd: run.cwd, queue };
  return reportStart(await startHost(request, abortOn("SIGINT", "SIGTERM")), options);
}

function reportStart({ notices = [], ...result }: Answer, options: JsonOption): number {
  for (const notice of notices) warn(notice);
  if (result.status === "failed") {
    report(options, result, []);
    warn(`The run did not start. ${result.error.replace(/isolation: "none"/g, "--isolation none")}`);
    return 1;
  }
  const { runId, isolation, elsewhere, unseen } = result;
  const here = isolation === "worktree" ? "in a worktree of its own" : "in this folder, not isolated";
  report(options, result, [
    `Started ${runId} ${elsewhere ? "on the queue" : here}.`,
    ...listing("It does not see these as you have them:", unseen),
    `Follow it with: handrail logs --follow ${runId}`,
  ]);
  return 0;
}
