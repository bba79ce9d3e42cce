import { createReadStream } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { hasCode } from "@handrail/basics";
import type { LogOptions } from "../api/options.js";
import type { Host } from "../host/host.js";
import { catchUp } from "../host/recover.js";
import { logPath } from "./run-log.js";

const POLL_MS = 100;

/** A run's log so far or, with `follow`, until the run has ended or the host is closed. */
export async function* readLog(
  host: Host,
  runId: string,
  { follow, signal }: LogOptions,
): AsyncGenerator<Buffer> {
  await catchUp(host);
  const run = await host.journal.find(runId);
  if (!run) return;
  for (let start = 0; ; await catchUp(host)) {
    signal?.throwIfAborted();
    // Asked first, since the log is whole by the time that the run has ended.
    const isLast = !follow || !host.journal.state.active.has(run) || host.closing.signal.aborted;
    try {
      for await (const chunk of createReadStream(logPath(host.stateDir, runId), { start })) {
        start += chunk.length;
        yield chunk;
      }
    } catch (error) {
      // A run has no log before its first output, or after it is discarded.
      if (!hasCode(error, "ENOENT")) throw error;
    }
    if (isLast) return;
    await delay(POLL_MS);
  }
}
