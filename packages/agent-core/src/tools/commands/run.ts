import { setTimeout as sleep } from "node:timers/promises";
import { firstSentence } from "../../wording.js";
import { reportNews } from "../background-shell.js";
import type { Shell } from "../shell.js";
import { Refusal, requireApproval, type ToolContext, type ToolResult } from "../tool.js";
import type { BackgroundCommands } from "./background-commands.js";
import { redactingOutput } from "./output.js";
import { reportEnd } from "./report.js";

/** What the tools that run commands need. */
export interface CommandHost {
  cwd: string;
  shell: Shell;
  background: BackgroundCommands;
  redact: (text: string) => string;
  check(command: string, signal: AbortSignal): Promise<string | undefined>;
}

interface Job {
  tool: string;
  command: string;
  /** What `command` is known to run in its turn, such as a package's test script. */
  scripts?: string[];
  seconds: number;
}

const MAX_STREAM_BYTES = 16_000;
/** Long enough to see a server fail on a port that is taken. */
const FIRST_LOOK_MS = 1000;

/** Checks a command, asks the person, runs it as a step, and reports how it ended. */
export async function runJob(job: Job, host: CommandHost, context: ToolContext): Promise<ToolResult> {
  await clear(job, host, context);
  return context.step(() => runToEnd(job, host, context));
}

/** Checks a command, asks the person, and starts it in the background. It is no step. */
export async function startJob(job: Job, host: CommandHost, context: ToolContext): Promise<ToolResult> {
  await clear(job, host, context);
  const started = host.background.start(job.command, { ...host, seconds: job.seconds });
  const { signal } = context;
  // An interrupt cuts the wait short, and the command is then stopped below.
  await Promise.race([
    started.ended,
    sleep(FIRST_LOOK_MS, undefined, { signal, ref: false }).catch(() => {}),
  ]);
  if (signal.aborted) await started.stop();
  const failed = started.outcome !== undefined && started.outcome !== "exit code 0";
  const result = reportNews(started);
  if (!failed) return result;
  context.onOutput?.(started.output.read());
  return { ...result, status: "error" };
}

/** Runs a command with no check and no step. */
export async function runToEnd(
  { command, seconds }: Pick<Job, "command" | "seconds">,
  { cwd, shell, redact }: CommandHost,
  { signal, onOutput }: Pick<ToolContext, "signal" | "onOutput">,
): Promise<ToolResult> {
  const live = onOutput && redactingOutput(redact, onOutput);
  const limits = { timeoutMs: Math.ceil(seconds * 1000), maxOutputBytes: MAX_STREAM_BYTES };
  const result = await shell.run(command, { cwd, signal, ...limits, onOutput: live?.onOutput });
  live?.end();
  return reportEnd(result, seconds);
}

async function clear(
  { tool, command, scripts = [] }: Job,
  host: CommandHost,
  context: ToolContext,
): Promise<void> {
  for (const text of [command, ...scripts]) {
    const refusal = await host.check(text, context.signal);
    if (refusal) throw new Refusal(refusal, firstSentence(refusal));
  }
  await requireApproval({ tool, kind: "shell", description: command }, context);
}
