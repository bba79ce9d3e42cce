import { rm } from "node:fs/promises";
import { BackgroundRuns, type RunContext } from "@handrail/bg-isolation";
import { runProcess } from "@handrail/process-tree";
import { stateFolder } from "../state-folder.js";
import { abortOn } from "../terminal/signals.js";
import { readRequest, sendAnswer } from "./handshake.js";
import { logPath, RunLog } from "./run-log.js";

// The run's own deadline arrives through its signal.
const NO_DEADLINE_MS = 2 ** 31 - 1;

/** Hosts one run from start to end, in the process that `handrail bg` leaves behind. */
export async function hostRun(folder: string): Promise<number> {
  const { command, ...options } = await readRequest(folder);
  let onSpawn = (): void => {};
  const spawned = new Promise<"spawned">((resolve) => {
    onSpawn = () => resolve("spawned");
  });
  const runs = new BackgroundRuns({
    cwd: process.cwd(),
    stateDir: stateFolder("runs"),
    execute: (context) => runCommand(command, context, onSpawn),
  });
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
    await rm(logPath(start.runId), { force: true });
    await sendAnswer(folder, { status: "failed", error: first.error ?? `It ended as ${first.status}.` });
    return 1;
  } finally {
    await runs.close();
  }
}

async function runCommand(command: string[], context: RunContext, onSpawn: () => void): Promise<string> {
  const [file = "", ...args] = command;
  const log = await RunLog.open(context.runId);
  const result = await runProcess(file, args, {
    cwd: context.cwd,
    // A program that trusts an inherited PWD would work in the person's checkout.
    env: { ...process.env, PWD: context.cwd },
    signal: context.signal,
    timeoutMs: NO_DEADLINE_MS,
    encoding: "buffer",
    onSpawn,
    onOutput: (chunk) => log.write(chunk),
  }).finally(() => log.close());
  if (result.error) {
    const reason = result.error.code === "ENOENT" ? "command not found" : result.error.message;
    throw new Error(`Could not run ${file}: ${reason}.`);
  }
  if (result.signal) throw new Error(`${file} was ended by ${result.signal}.`);
  if (result.exitCode !== 0) throw new Error(`${file} exited with ${result.exitCode}.`);
  if (result.cleanup === "unverified")
    throw new Error(`Something that ${file} started may still be running.`);
  return `${file} exited with 0.`;
}
