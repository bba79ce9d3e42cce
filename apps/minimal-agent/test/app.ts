import { fileURLToPath } from "node:url";
import {
  FEW_REQUESTS,
  type Finished,
  type ModelReply,
  type ProgramOptions,
  type RunningProgram,
  runProgram,
  startProgram,
} from "@handrail/testkit";

/** The built binary. */
export const BIN: string = fileURLToPath(new URL("../bin/minimal-agent.js", import.meta.url));

export function runAgent(args: string[], options?: ProgramOptions): Promise<Finished> {
  return runProgram(process.execPath, [FEW_REQUESTS, BIN, ...args], options);
}

export function startAgent(args: string[], options?: ProgramOptions): RunningProgram {
  return startProgram(process.execPath, [FEW_REQUESTS, BIN, ...args], options);
}

/** A model's reply that calls one tool. */
export function call(name: string, input: unknown = {}): ModelReply {
  return { calls: [{ name, input }] };
}

/** What `--json` printed. */
export function eventsOf({ stdout }: { stdout: string }): Record<string, unknown>[] {
  return stdout
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));
}
