import { setTimeout as sleep } from "node:timers/promises";
import type { ToolGuard } from "@handrail/tool-guard";
import { pathList } from "../../wording.js";
import { reportNews } from "../background-shell.js";
import type { Shell, ShellOptions } from "../shell.js";
import { Refusal, refusalOf, requireApproval, type ToolContext, type ToolResult } from "../tool.js";
import type { BackgroundCommands } from "./background-commands.js";
import { redactingOutput } from "./output.js";
import { reportEnd } from "./report.js";

/** What the tools that run commands need. */
export interface CommandHost {
  cwd: string;
  shell: Shell;
  variables?: ShellOptions["variables"];
  background: BackgroundCommands;
  redact: (text: string) => string;
  policy: ToolGuard;
  unattended: boolean;
}

interface Job {
  tool: string;
  command: string;
  /** It is the project's own test command, and not one that the model chose. */
  check?: boolean;
  seconds: number;
}

const MAX_STREAM_BYTES = 16_000;
/** Long enough to see a server fail on a port that is taken. */
const FIRST_LOOK_MS = 1000;

/** Checks a command, asks the person, runs it as a step, and reports how it ended. */
export async function runJob(job: Job, host: CommandHost, context: ToolContext): Promise<ToolResult> {
  const discard = await authorise(job, host.policy, context, { mayDiscard: !host.unattended });
  const alongside = host.background.running().map(({ command }) => command);
  return context.step(() => runToEnd(job, host, context), {
    command: job.command,
    check: job.check,
    discard,
    alongside,
  });
}

/** Checks a command, asks the person, and starts it in the background. It is no step. */
export async function startJob(job: Job, host: CommandHost, context: ToolContext): Promise<ToolResult> {
  // Without a step, /undo could not bring back what it discards.
  await authorise(job, host.policy, context, { mayDiscard: false });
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
  { cwd, shell, variables, redact }: CommandHost,
  { signal, onOutput }: Pick<ToolContext, "signal" | "onOutput">,
): Promise<ToolResult> {
  const live = onOutput && redactingOutput(redact, onOutput);
  const limits = { timeoutMs: Math.ceil(seconds * 1000), maxOutputBytes: MAX_STREAM_BYTES };
  const result = await shell.run(command, { cwd, variables, signal, ...limits, onOutput: live?.onOutput });
  live?.end();
  return reportEnd(result, seconds);
}

/** Throws unless tool-guard and the person allow the command. Gives the files that they agreed to have it discard. */
async function authorise(
  { tool, command }: Job,
  policy: ToolGuard,
  context: ToolContext,
  { mayDiscard }: { mayDiscard: boolean },
): Promise<string[]> {
  const decision = await policy.check({ command }, { signal: context.signal });
  if (decision.status === "allowed") {
    await requireApproval({ tool, kind: "shell", description: command }, context);
    return [];
  }
  if (decision.reason !== "discard" || !mayDiscard) throw refusalOf(decision);
  const description = `${command}\n\nYour uncommitted work in: ${pathList(decision.paths)}`;
  await requireApproval({ tool, kind: "discard", once: true, description }, context).catch((error) => {
    if (error instanceof Refusal) error.message += `\n${decision.message}`;
    throw error;
  });
  return decision.paths;
}
