import { planRun, type RunPlan } from "./arguments/run-plan.js";
import { prepareStart } from "./start/prepare-start.js";
import { explainSpawnError } from "./start/spawn-error.js";
import { spawnProgram } from "./start/spawn-program.js";
import { type Supervised, supervise } from "./supervise.js";
import type { Encoding, Output, RunOptions, RunResult } from "./types.js";
import type { Order } from "./watchdog/orders.js";
import { unwatch, watch } from "./watchdog/watchdog.js";

/** Runs a program, without a shell, with a deadline and bounded output, and ends everything that it started. */
export async function runProcess<E extends Encoding = "utf8">(
  file: string,
  args: readonly string[] = [],
  options: RunOptions<E> = {},
): Promise<RunResult<E>> {
  const plan = planRun(file, args, options);
  const outcome = await runWatched(plan).catch((spawnError: NodeJS.ErrnoException) => {
    // Only the system's refusals are a result. Anything else is a fault.
    if (!spawnError.syscall) throw spawnError;
    return { spawnError };
  });
  if ("result" in outcome) return outcome.result;
  if ("callbackError" in outcome) throw outcome.callbackError;
  return {
    ...notStarted("spawn-failed", plan),
    error: await explainSpawnError(outcome.spawnError, file, plan.cwd),
  };
}

async function runWatched<E extends Encoding>(plan: RunPlan<E>): Promise<Supervised<E>> {
  const { tree, file, args, options } = await prepareStart(plan);
  if (plan.signal?.aborted) return { result: notStarted("aborted", plan) };
  const finishBy = plan.onParentDeath === "finish" ? Date.now() + Math.ceil(plan.timeoutMs ?? 0) : undefined;
  const order: Order = { tree, finishBy, keep: plan.leftovers === "keep" };
  try {
    // The watchdog hears of the tree before it exists, so there is no moment at which our death would orphan it.
    watch(order);
    return await spawnProgram(file, args, options, (child) => {
      tree.pid = child.pid;
      watch(order);
      return supervise(child, tree, plan);
    });
  } finally {
    unwatch(order);
  }
}

function notStarted<E extends Encoding>(status: RunResult["status"], plan: RunPlan<E>): RunResult<E> {
  const nothing = (plan.encoding === "buffer" ? Buffer.alloc(0) : "") as Output<E>;
  return {
    status,
    exitCode: null,
    signal: null,
    stdout: nothing,
    stderr: nothing,
    truncated: false,
    endedLeftovers: 0,
    cleanup: "skipped",
  };
}
