import { MAX_TIMER_MS } from "@handrail/basics";
import { type RunOptions, type RunResult, runProcess, runShell } from "@handrail/process-tree";
import type { Command } from "./types.js";

/** Runs a shell string or an argv array until it ends or `signal` aborts, and ends all that it started. */
export function runCommand(
  command: Command,
  options: RunOptions & { signal: AbortSignal },
): Promise<RunResult> {
  // The caller's deadline comes as a signal, so process-tree's own default must not cut it short.
  const bounded = { ...options, timeoutMs: MAX_TIMER_MS };
  return typeof command === "string"
    ? runShell(command, bounded)
    : runProcess(command[0] ?? "", command.slice(1), bounded);
}
