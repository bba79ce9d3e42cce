import { messageOf } from "@handrail/basics";
import { type Launched, launch } from "../launch/launch-repair.js";
import { stopped } from "../launch/run-repair.js";
import type { AgentRunResult, LaunchOptions, RepairLoopOptions } from "../types.js";

/** Launches one repair inside the caller's wrapper. A wrapper can fail a repair, but cannot make one succeed. */
export async function attemptRepair(
  options: LaunchOptions & { signal: AbortSignal },
  around: RepairLoopOptions["aroundRepair"],
): Promise<Launched> {
  if (!around) return launch(options);
  let launching: Promise<Launched> | undefined;
  let trouble: string | undefined;
  const run = async (): Promise<AgentRunResult> => {
    launching ??= launch(options);
    return { ...(await launching).result };
  };
  try {
    await around(run, options.signal);
  } catch (error) {
    trouble = `The step around the repair failed: ${messageOf(error)}`;
  }

  const launched = await launching;
  if (launched && (trouble === undefined || launched.result.status !== "launched")) return launched;
  const failure = { status: "failed", error: trouble ?? "aroundRepair did not run the repair." } as const;
  const verdict = options.signal.aborted ? stopped(options.signal) : failure;
  return { result: { exitCode: null, receiptPath: null, ...launched?.result, ...verdict }, said: "" };
}
