import { dirname, resolve } from "node:path";
import { fault, messageOf } from "@handrail/basics";
import { checkLaunchOptions } from "../arguments/check.js";
import { startDeadline } from "../deadline.js";
import { readReceipt } from "../receipt/format.js";
import { type OpenReceipt, openReceipt, receiptRoot } from "../receipt/write.js";
import type { AgentRunResult, LaunchOptions } from "../types.js";
import { runRepair, stopped } from "./run-repair.js";

const DEFAULT_TIMEOUT_MS = 1_800_000;

/** A repair's result, and what it said for the next prompt to quote. */
export interface Launched {
  result: AgentRunResult;
  said: string;
}

/** Runs one repair to its end and keeps a receipt of it. Whether it fixed anything is for a gate to say. */
export async function launchRepair(options: LaunchOptions): Promise<AgentRunResult> {
  checkLaunchOptions(options);
  return (await launch(options)).result;
}

/** Launches a recorded attempt again, with its command, prompt, folder and limit unless `overrides` has others. */
export async function relaunchRepair(
  receiptPath: string,
  overrides: Partial<LaunchOptions> = {},
): Promise<AgentRunResult> {
  const receipt = await readReceipt(receiptPath);
  const command = overrides.command ?? receipt.command;
  if (command === null) {
    throw fault(
      "RECEIPT_HAS_NO_COMMAND",
      `The repair in ${receiptPath} was a function. Pass a command to launch it again.`,
    );
  }
  return launchRepair({
    ...overrides,
    command,
    prompt: overrides.prompt ?? receipt.prompt,
    cwd: overrides.cwd ?? receipt.cwd,
    timeoutMs: overrides.timeoutMs ?? receipt.timeoutMs,
    receiptDir: overrides.receiptDir ?? dirname(dirname(resolve(receiptPath))),
  });
}

/** {@link launchRepair} for options that have been checked. */
export async function launch(options: LaunchOptions): Promise<Launched> {
  const { command, prompt, signal, timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  if (signal?.aborted) return { result: { ...stopped(signal), exitCode: null, receiptPath: null }, said: "" };
  const cwd = resolve(options.cwd ?? ".");

  let receipt: OpenReceipt;
  try {
    const recorded = typeof command === "function" ? null : command;
    receipt = await openReceipt(receiptRoot(cwd, options.receiptDir), {
      command: recorded,
      prompt,
      cwd,
      timeoutMs,
    });
  } catch (cause) {
    const error = `The repair was not started, because it could not be recorded: ${messageOf(cause)}`;
    return { result: { status: "failed", exitCode: null, receiptPath: null, error }, said: "" };
  }

  const deadline = startDeadline(timeoutMs, signal);
  const outcome = await runRepair(options, {
    prompt,
    promptFile: receipt.promptFile,
    cwd,
    signal: deadline.signal,
  });
  deadline.clear();

  const { status, exitCode, error } = outcome;
  const result: AgentRunResult = { status, exitCode, receiptPath: receipt.path, ...(error && { error }) };
  await receipt.close(outcome).catch((cause: unknown) => {
    if (status === "launched") result.status = "failed";
    result.error = `${error ?? "The repair ran."} Its end could not be recorded: ${messageOf(cause)}`;
  });
  return { result, said: outcome.stdout.trim() || outcome.stderr };
}
