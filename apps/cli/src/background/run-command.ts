import { MAX_TIMER_MS } from "@handrail/basics";
import type { RunContext } from "@handrail/bg-isolation";
import { commandEnv, type RunOptions, runProcess } from "@handrail/process-tree";

/** A variable has a limit on its length. */
const MAX_PATHS_TOLD = 50;

/** Does the work of a `handrail bg` run: the command, with its output in the run's log. Throws unless it succeeds. */
export async function runCommand(
  command: string[],
  context: RunContext & { env?: NodeJS.ProcessEnv },
  { onSpawn, onOutput }: Pick<RunOptions<"buffer">, "onSpawn" | "onOutput"> = {},
): Promise<string> {
  const [file = "", ...args] = command;
  const result = await runProcess(file, args, {
    cwd: context.cwd,
    env: { ...(context.env ?? commandEnv()), ...variablesOf(context) },
    signal: context.signal,
    // The run's own deadline arrives through its signal.
    timeoutMs: MAX_TIMER_MS,
    encoding: "buffer",
    onSpawn,
    onOutput(chunk, stream) {
      context.log(chunk);
      onOutput?.(chunk, stream);
    },
    // A run that the command started has a deadline of its own.
    spare: async () => (await context.children()).flatMap(({ pid }) => pid ?? []),
  });
  if (result.error) {
    const reason = result.error.code === "ENOENT" ? "command not found" : result.error.message;
    throw new Error(`Could not run ${file}: ${reason}.`);
  }
  if (result.signal) throw new Error(`${file} was ended by ${result.signal}.`);
  if (result.exitCode !== 0) throw new Error(`${file} exited with ${result.exitCode}.`);
  if (result.cleanup === "unverified")
    throw new Error(`Something that ${file} started may still be running.`);
  return `${file} exited with 0.`;
}

function variablesOf({
  cwd,
  runId,
  baseCommit = "",
  unseen = [],
  lacking = [],
}: RunContext): NodeJS.ProcessEnv {
  return {
    // A program that trusts an inherited PWD would work in the person's checkout.
    PWD: cwd,
    HANDRAIL_RUN: runId,
    HANDRAIL_BASE_COMMIT: baseCommit,
    HANDRAIL_UNSEEN: unseen.slice(0, MAX_PATHS_TOLD).join("\n"),
    HANDRAIL_LACKING: lacking.join("\n"),
  };
}
