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
  const parts = [run.stdout, run.stderr, run.error?.message ?? ""].filter(Boolean);
  const output = plainText(
    parts.reduce((all, part) => (all === "" || all.endsWith("\n") ? all + part : `${all}\n${part}`), ""),
  );
  return { status: judge(run, deadline.signal), exitCode: run.exitCode, output };
}

function judge(run: RunResult, signal: AbortSignal): GateResult["status"] {
  if (run.cleanup === "unverified") return "cleanup-unverified";
  if (run.status === "spawn-failed") return "not-started";
  if (run.status !== "exited") return stopOf(signal);
  return run.exitCode === 0 ? "passed" : "failed";
}
