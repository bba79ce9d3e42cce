import { type RunOptions, type RunResult, runProcess } from "@handrail/process-tree";
import type { Command } from "./types.js";

// The caller's deadline comes as a signal, so process-tree's own default must not cut it short.
const NO_EARLIER_DEADLINE = 2 ** 31 - 1;

/** Runs a shell string or an argv array until it ends or `signal` aborts, and ends all that it started. */
export function runCommand(
  command: Command,
  options: RunOptions & { signal: AbortSignal },
): Promise<RunResult> {
  const bounded = { ...options, timeoutMs: NO_EARLIER_DEADLINE };
  if (typeof command !== "string") return runProcess(command[0] ?? "", command.slice(1), bounded);
  if (process.platform !== "win32") return runProcess("/bin/sh", ["-c", command], bounded);
  // As an argument, the command's own quotes would be escaped in a way that cmd.exe does not read.
  const env = { ...(options.env ?? process.env), HANDRAIL_COMMAND: command };
  return runProcess(process.env.ComSpec ?? "cmd.exe", ["/d", "/c", "%HANDRAIL_COMMAND%"], {
    ...bounded,
    env,
  });
}
