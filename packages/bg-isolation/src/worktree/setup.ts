import type { Setup } from "../api/options.js";
import type { Git } from "./git.js";

const DEFAULT_TIMEOUT_MS = 10 * 60_000;
const MAX_OUTPUT_BYTES = 4000;

/** The command in git's `handrail.setup`, which is empty if the person wants no set-up at all. */
export async function configuredSetup(git: Git): Promise<string | undefined> {
  const output = await git.bytes(["config", "--get", "handrail.setup"], { allowExitCodes: [1] });
  return output.length === 0 ? undefined : output.toString().trim();
}

/** Runs the set-up command, and throws with its output unless it succeeds. */
export async function runSetup(
  { command, timeoutMs = DEFAULT_TIMEOUT_MS }: Setup,
  where: { cwd: string; env: NodeJS.ProcessEnv | undefined; signal: AbortSignal },
): Promise<void> {
  // It brings execa, which takes longer to load than a listing of runs takes.
  const { runProcess, runShell } = await import("@handrail/process-tree");
  const options = { ...where, timeoutMs, maxOutputBytes: MAX_OUTPUT_BYTES };
  const result = await (typeof command === "string"
    ? runShell(command, options)
    : runProcess(command[0] ?? "", command.slice(1), options));
  if (result.status === "exited" && result.exitCode === 0) return;
  const ending = {
    exited: result.signal ? `was ended by ${result.signal}` : `exited with code ${result.exitCode}`,
    timeout: `passed its deadline of ${timeoutMs} ms`,
    aborted: "was stopped",
    "spawn-failed": `could not start (${result.error?.message})`,
  }[result.status];
  const output = `${result.stdout}${result.stderr}`.trim();
  throw new Error(
    `The set-up command ${JSON.stringify(command)} ${ending}, so the run did not begin.\n${output}`.trim(),
  );
}
