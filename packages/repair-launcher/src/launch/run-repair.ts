import { messageOf } from "@handrail/basics";
import { commandEnv, type RunResult } from "@handrail/process-tree";
import { stopOf } from "../deadline.js";
import { runCommand } from "../run-command.js";
import type { AgentRunResult, Command, LaunchOptions, RepairFunction, RepairRequest } from "../types.js";
import { PROMPT_FILE } from "./presets.js";

const SETTLE_MS = 2000;
const ABANDONED = Symbol("abandoned");
const STOPPED = { timeout: "The repair ran out of time.", aborted: "The repair was cancelled." };

/** How a repair ended, with what it printed. */
export interface RepairOutcome extends Omit<AgentRunResult, "receiptPath"> {
  stdout: string;
  stderr: string;
  truncated: boolean;
}

type Verdict = Pick<RepairOutcome, "status" | "error">;

/** The outcome of a repair that printed nothing and has no exit code. */
function silent(verdict: Verdict): RepairOutcome {
  return { ...verdict, exitCode: null, stdout: "", stderr: "", truncated: false };
}

/** The verdict on a repair that `signal` stopped. */
export function stopped(signal: AbortSignal): Verdict {
  return { status: stopOf(signal), error: STOPPED[stopOf(signal)] };
}

/** Runs a repair of either kind until it ends or the request's signal aborts. Never rejects. */
export async function runRepair(options: LaunchOptions, request: RepairRequest): Promise<RepairOutcome> {
  const { command } = options;
  if (request.signal.aborted) return silent(stopped(request.signal));
  try {
    return await (typeof command === "function"
      ? callFunction(command, request)
      : runChild(command, request, options));
  } catch (error) {
    const verdict: Verdict = { status: "failed", error: `The repair failed: ${messageOf(error)}` };
    return {
      ...silent(request.signal.aborted ? stopped(request.signal) : verdict),
      stderr: messageOf(error),
    };
  }
}

async function runChild(
  command: Command,
  request: RepairRequest,
  options: LaunchOptions,
): Promise<RepairOutcome> {
  const { prompt, promptFile, cwd, signal } = request;
  const filled =
    typeof command === "string" ? command : command.map((word) => (word === PROMPT_FILE ? promptFile : word));
  const env = { ...(options.env ?? commandEnv()), HANDRAIL_PROMPT_FILE: promptFile };
  const run = await runCommand(filled, { cwd, env, input: prompt, signal, onOutput: options.onOutput });
  const { exitCode, stdout, stderr, truncated } = run;
  return { ...judge(run, signal), exitCode, stdout, stderr, truncated };
}

function judge(run: RunResult, signal: AbortSignal): Verdict {
  if (run.cleanup === "unverified") {
    return { status: "cleanup-unverified", error: "A process that the repair started may still be running." };
  }
  if (run.status === "spawn-failed") return { status: "failed", error: run.error?.message };
  if (run.status !== "exited") return stopped(signal);
  if (run.exitCode === 0) return { status: "launched" };
  const how = run.signal ? `was ended by ${run.signal}` : `exited with code ${run.exitCode}`;
  return { status: "failed", error: `The repair ${how}.` };
}

async function callFunction(repair: RepairFunction, request: RepairRequest): Promise<RepairOutcome> {
  const settled = new AbortController();
  const givingUp = giveUp(request.signal, settled.signal);
  try {
    const said = await Promise.race([repair(request), givingUp]);
    if (said === ABANDONED) {
      return silent({
        status: "cleanup-unverified",
        error: "The repair function ignored its signal and may still be running.",
      });
    }
    const verdict: Verdict = request.signal.aborted ? stopped(request.signal) : { status: "launched" };
    return { ...silent(verdict), stdout: typeof said === "string" ? said : "" };
  } finally {
    settled.abort();
  }
}

/** Resolves `SETTLE_MS` after `stop` aborts, and never if the repair has `settled` by then. */
function giveUp(stop: AbortSignal, settled: AbortSignal): Promise<typeof ABANDONED> {
  return new Promise((resolve) => {
    const startTimer = (): void => {
      const timer = setTimeout(resolve, SETTLE_MS, ABANDONED);
      settled.addEventListener("abort", () => clearTimeout(timer));
    };
    stop.addEventListener("abort", startTimer, { signal: settled });
  });
}
