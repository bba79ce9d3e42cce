import type { RunResult } from "@handrail/process-tree";
import { count } from "../../wording.js";
import type { ToolResult } from "../tool.js";

const UNVERIFIED = "some of its processes may still be running";

/** What the model and the person are told of a command that has ended. */
export function reportEnd(result: RunResult, seconds: number): ToolResult {
  const { stdout, stderr, status } = result;
  const leftovers = leftoversOf(result);
  const lines = [
    stdout.trimEnd(),
    stderr.trim() && `[stderr]\n${stderr.trimEnd()}`,
    result.truncated &&
      "[The output was truncated to its head and tail. To see more, filter it or send it to a file.]",
    leftovers && `[Ended ${leftovers}: nothing outlives its command. Start a server with \`background\`.]`,
    result.cleanup === "unverified" && `[Warning: ${UNVERIFIED}.]`,
    `[${describeEnd(result, seconds, "interrupted")}]`,
  ];
  return {
    status: status === "exited" && result.exitCode === 0 ? "ok" : "error",
    output: lines.filter(Boolean).join("\n"),
    summary: summariseEnd(result, seconds, "interrupted"),
  };
}

/** How a command ended, in a few words. `aborted` is the word for one that we ended. */
export function summariseEnd(result: RunResult, seconds: number, aborted: string): string {
  const leftovers = leftoversOf(result);
  const unverified = result.cleanup === "unverified" && UNVERIFIED;
  return [describeEnd(result, seconds, aborted), leftovers && `ended ${leftovers}`, unverified]
    .filter(Boolean)
    .join(", ");
}

function leftoversOf({ status, endedLeftovers }: RunResult): string | false {
  return (
    status === "exited" &&
    endedLeftovers > 0 &&
    count(endedLeftovers, "leftover process", "leftover processes")
  );
}

function describeEnd(
  { status, exitCode, signal, error }: RunResult,
  seconds: number,
  aborted: string,
): string {
  switch (status) {
    case "exited":
      return exitCode === null ? `ended by ${signal}` : `exit code ${exitCode}`;
    case "timeout":
      return `timed out after ${seconds} s`;
    case "aborted":
      return aborted;
    case "spawn-failed":
      return error?.code === "E2BIG"
        ? "the command is too long to start: put it in a script file"
        : `could not start the shell: ${error?.message}`;
  }
}
