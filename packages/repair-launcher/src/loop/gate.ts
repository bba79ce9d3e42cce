import type { RunOptions, RunResult } from "@handrail/process-tree";
import { startDeadline, stopOf } from "../deadline.js";
import { runCommand } from "../run-command.js";
import { plainText } from "../text.js";
import type { Command, GateResult } from "../types.js";

const DEFAULT_TIMEOUT_MS = 600_000;

/** Runs the gate once. */
export async function runGate(gate: Command, options: RunOptions): Promise<GateResult> {
  const deadline = startDeadline(options.timeoutMs ?? DEFAULT_TIMEOUT_MS, options.signal);
  const run = await runCommand(gate, { ...options, signal: deadline.signal }).finally(deadline.clear);
  return { status: judge(run, deadline.signal), exitCode: run.exitCode, output: outputOf(run) };
}

/** Stdout, stderr and why the gate did not start, each from a new line. */
function outputOf({ stdout, stderr, error }: RunResult): string {
  let output = "";
  for (const part of [stdout, stderr, error?.message]) {
    if (part) output += output === "" || output.endsWith("\n") ? part : `\n${part}`;
  }
  return plainText(output);
}

function judge(run: RunResult, signal: AbortSignal): GateResult["status"] {
  if (run.cleanup === "unverified") return "cleanup-unverified";
  if (run.status === "spawn-failed") return "not-started";
  if (run.status !== "exited") return stopOf(signal);
  return run.exitCode === 0 ? "passed" : "failed";
}
