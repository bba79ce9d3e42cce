import { abortOn } from "../terminal/signals.js";
import { openRuns } from "./find-run.js";
import { readRequest, sendAnswer } from "./handshake.js";
import { runCommand } from "./run-command.js";

/** Hosts one run from start to end, in the process that `handrail bg` leaves behind. */
export async function hostRun(folder: string): Promise<number> {
  const { command, ...options } = await readRequest(folder);
  let onSpawn = (): void => {};
  const spawned = new Promise<"spawned">((resolve) => {
    onSpawn = () => resolve("spawned");
  });
  const runs = openRuns({ autoSetup: true, execute: (context) => runCommand(command, context, onSpawn) });
  // Closing saves the work so far, and ends the wait below.
  abortOn("SIGTERM", "SIGINT", "SIGHUP").addEventListener("abort", () => void runs.close());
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
