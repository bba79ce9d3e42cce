import { once } from "node:events";
import { messageOf } from "@handrail/basics";
import { type JobContext, startWorker } from "@handrail/bg-queue";
import { type QueuedMeta, takeConnection } from "../background/queued.js";
import { runCommand } from "../background/run-command.js";
import { UsageError } from "../terminal/failure.js";
import { note } from "../terminal/output.js";
import { abortOn } from "../terminal/signals.js";

interface WorkerFlags {
  queue: string;
  remote?: string[];
  pool?: string;
  concurrency: number;
  agent?: string;
  lock?: number;
}

const MAX_SUMMARY_BYTES = 8000;

/** `handrail worker`: does the runs on a queue until it is told to stop. */
export async function worker(flags: WorkerFlags): Promise<number> {
  const signal = abortOn("SIGINT", "SIGTERM", "SIGHUP");
  const running = await startWorker<Partial<QueuedMeta>>({
    connection: takeConnection(flags.queue),
    name: flags.pool,
    remotes: flags.remote,
    concurrency: flags.concurrency,
    lockMs: flags.lock,
    execute: (job) => (job.meta?.command ? runCommand(job.meta.command, job) : doTask(job, flags.agent)),
    onNotice: (line) => note([line]),
  }).catch((error: unknown) => {
    throw error instanceof TypeError ? new UsageError(messageOf(error)) : error;
  });
  note([`Working for ${running.address}. Whoever can write to it can run commands here.`]);
  if (!signal.aborted) await once(signal, "abort");
  note(["Stopping. The work so far is pushed first."]);
  await running.close();
  return 0;
}

/** A run from an app's `/bg` is a task in words. The end of what its agent prints is the report. */
async function doTask(job: JobContext, agent: string | undefined): Promise<string> {
  const command = agent ? ["sh", "-c", agent] : ["minimal-agent", "--yes", `--prompt=${job.task}`];
  let printed = Buffer.alloc(0);
  const ending = await runCommand(
    command,
    { ...job, env: { ...job.env, HANDRAIL_TASK: job.task } },
    {
      onOutput(chunk, stream) {
        if (stream === "stdout") printed = Buffer.concat([printed, chunk]).subarray(-MAX_SUMMARY_BYTES);
      },
    },
  );
  return printed.toString().trim() || ending;
}
