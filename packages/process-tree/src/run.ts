import type { RunPlan } from "./arguments/run-plan.js";
import { prepareStart } from "./start/prepare-start.js";
import { explainSpawnError } from "./start/spawn-error.js";
import type { Starter } from "./start/starter.js";
import { type Supervised, supervise } from "./supervise.js";
import type { Encoding, Output, RunResult } from "./types.js";
import type { Order } from "./watchdog/orders.js";
import { unwatch, watch } from "./watchdog/watchdog.js";

/** Starts the plan's child with `starter`, and sees it and all that it starts to their end. */
export async function run<E extends Encoding>(plan: RunPlan<E>, starter: Starter): Promise<RunResult<E>> {
  const outcome = await runWatched(plan, starter).catch((spawnError: NodeJS.ErrnoException) => {
    // Only the system's refusals are a result. Anything else is a fault.
    if (!spawnError.syscall) throw spawnError;
    return { spawnError };
  });
  if ("result" in outcome) return outcome.result;
  if ("callbackError" in outcome) throw outcome.callbackError;
  return {
    ...notStarted("spawn-failed", plan),
    error: await explainSpawnError(outcome.spawnError, plan.file, plan.cwd),
  };
}

async function runWatched<E extends Encoding>(plan: RunPlan<E>, starter: Starter): Promise<Supervised<E>> {
  const { tree, file, args, options } = await prepareStart(plan);
  if (plan.signal?.aborted) return { result: notStarted("aborted", plan) };
  const finishBy = plan.onParentDeath === "finish" ? Date.now() + Math.ceil(plan.timeoutMs ?? 0) : undefined;
  const order: Order = { tree, finishBy, keep: plan.leftovers === "keep" };
  try {
    // The watchdog hears of the tree before it exists, so there is no moment at which our death would orphan it.
    watch(order);
    return await starter(file, args, options, (child) => {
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
