import type { BackgroundRuns, StartOptions } from "@handrail/bg-isolation";
import { queueExecutor } from "@handrail/bg-queue";
import { abortOn } from "../terminal/signals.js";
import { openRuns } from "./find-run.js";
import { type RunRequest, readRequest, sendAnswer } from "./handshake.js";
import { metaOf, type Queued } from "./queued.js";
import { runCommand } from "./run-command.js";

/** Hosts one run from start to end, in the process that `handrail bg` leaves behind. */
export async function hostRun(folder: string): Promise<number> {
  const request = await readRequest(folder);
  if ("resume" in request) return followRun(folder, request, request.queue);
  return request.queue ? followRun(folder, request, request.queue) : runHere(folder, request);
}

/** A run on the queue has started once its job is there. */
async function followRun(folder: string, request: RunRequest, queue: Queued): Promise<number> {
  const notices: string[] = [];
  const runs = closedOnSignal(
    openRuns({
      cwd: "resume" in request ? request.cwd : process.cwd(),
      execute: queueExecutor(queue),
      onNotice: (notice) => notices.push(notice),
    }),
  );
  try {
    const start = await ("resume" in request
      ? runs.resume(request.resume)
      : runs.start({ ...request, meta: metaOf(request.command, queue) }));
    await sendAnswer(folder, { ...start, notices }).catch(() => {});
    if (start.status === "failed") return 1;
    await runs.wait(start.runId);
    return 0;
  } finally {
    await runs.close();
  }
}

async function runHere(
  folder: string,
  { command, ...options }: StartOptions & { command: string[] },
): Promise<number> {
  let onSpawn = (): void => {};
  const spawned = new Promise<"spawned">((resolve) => {
    onSpawn = () => resolve("spawned");
  });
  const runs = closedOnSignal(
    openRuns({ autoSetup: true, execute: (context) => runCommand(command, context, { onSpawn }) }),
  );
  try {
    const start = await runs.start(options);
    if (start.status === "failed") {
      await sendAnswer(folder, start);
      return 1;
    }
    const ended = runs.wait(start.runId);
    const first = await Promise.race([spawned, ended]);
    if (first === "spawned") {
      // If the answer cannot be written, the caller finds out when we end. The run must not suffer for it.
      await Promise.all([ended, sendAnswer(folder, start).catch(() => {})]);
      return 0;
    }
    await runs.discard(start.runId);
    await sendAnswer(folder, { status: "failed", error: first.error ?? `It ended as ${first.status}.` });
    return 1;
  } finally {
    await runs.close();
  }
}

/** Closing saves the work so far, and ends any wait for the run. */
function closedOnSignal(runs: BackgroundRuns): BackgroundRuns {
  abortOn("SIGTERM", "SIGINT", "SIGHUP").addEventListener("abort", () => void runs.close());
  return runs;
}
