import type { RunResult } from "@handrail/process-tree";
import { z } from "zod";
import { count, firstSentence } from "../../wording.js";
import type { Shell } from "../shell.js";
import { Refusal, requireApproval, type ToolContext, type ToolResult } from "../tool.js";

/** What the tools that run commands need. */
export interface CommandHost {
  cwd: string;
  shell: Shell;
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

/** A command's time limit, as a tool argument. */
export function timeoutSchema(usual: number): z.ZodDefault<z.ZodNumber> {
  return z.number().positive().max(3600).default(usual).describe("The command is ended after this long");
}

/** Checks a command, asks the person, runs it as a commit-guard step, and reports how it ended. */
export async function runJob(job: Job, host: CommandHost, context: ToolContext): Promise<ToolResult> {
  const { tool, command, scripts = [], seconds } = job;
  const { signal } = context;
  for (const text of [command, ...scripts]) {
    const refusal = await host.check(text, signal);
    if (refusal) throw new Refusal(refusal, firstSentence(refusal));
  }
  await requireApproval({ tool, kind: "shell", description: command }, context);
  const limits = { timeoutMs: Math.ceil(seconds * 1000), maxOutputBytes: MAX_STREAM_BYTES };
  const result = await context.step(() => host.shell.run(command, { cwd: host.cwd, signal, ...limits }));
  return report(result, seconds);
}

function report(result: RunResult, seconds: number): ToolResult {
  const { stdout, stderr, endedLeftovers, status } = result;
  const outcome = describeEnd(result, seconds);
  const leftovers =
    status === "exited" &&
    endedLeftovers > 0 &&
    count(endedLeftovers, "leftover process", "leftover processes");
  const unverified = result.cleanup === "unverified" && "some of its processes may still be running";
  const lines = [
    stdout.trimEnd(),
    stderr.trim() && `[stderr]\n${stderr.trimEnd()}`,
    result.truncated &&
      "[The output was truncated to its head and tail. To see more, filter it or send it to a file.]",
    leftovers &&
      `[Ended ${leftovers}: nothing outlives its command. Start a server and use it in one command.]`,
    unverified && `[Warning: ${unverified}.]`,
    `[${outcome}]`,
  ];
  return {
    status: status === "exited" && result.exitCode === 0 ? "ok" : "error",
    output: lines.filter(Boolean).join("\n"),
    summary: [outcome, leftovers && `ended ${leftovers}`, unverified].filter(Boolean).join(", "),
  };
}

function describeEnd({ status, exitCode, signal, error }: RunResult, seconds: number): string {
  switch (status) {
    case "exited":
      return exitCode === null ? `ended by ${signal}` : `exit code ${exitCode}`;
    case "timeout":
      return `timed out after ${seconds} s`;
    case "aborted":
      return "interrupted";
    case "spawn-failed":
      return error?.code === "E2BIG"
        ? "the command is too long to start: put it in a script file"
        : `could not start the shell: ${error?.message}`;
  }
}
