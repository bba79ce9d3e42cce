import { basename } from "node:path";
import { isatty } from "node:tty";
import { type RunResult, runProcess } from "@handrail/process-tree";
import { count } from "@handrail/review";
import { asStep } from "../records/as-step.js";
import { RECORD_VARIABLE } from "../records/choose-record.js";
import { warn } from "../terminal/output.js";
import { abortOn, exitCodeOf } from "../terminal/signals.js";

/** `handrail exec`: runs a command on our terminal as one step, and returns its exit code. */
export async function exec(command: string[], options: { id: string; timeout?: number }): Promise<number> {
  const [file = "", ...args] = command;
  const signal = abortOn("SIGTERM", "SIGHUP");
  let changed: string[] = [];
  process.env[RECORD_VARIABLE] = options.id;
  const result = await asStep(
    () =>
      runProcess(file, args, { terminal: true, signal: withInterrupts(signal), timeoutMs: options.timeout }),
    {
      id: options.id,
      label: command.join(" "),
      assistant: basename(file) || undefined,
      uncertain: true,
      signal,
      onChanged: (paths) => {
        changed = paths;
      },
    },
  );
  if (result.endedLeftovers > 0)
    warn(`Ended what ${file} left running: ${count(result.endedLeftovers, "process", "processes")}.`);
  if (result.cleanup === "unverified") warn(`Something that ${file} started may still be running.`);
  if (changed.length > 0) {
    warn(
      `Recorded ${count(changed.length, "file")} as "${options.id}". Next: handrail diff, commit or undo.`,
    );
  }
  return exitCode(file, result);
}

/** A terminal sends Ctrl-C to the child too, and many agents take it to mean "stop this answer", not "quit". */
function withInterrupts(signal: AbortSignal): AbortSignal {
  const interrupt = abortOn("SIGINT", "SIGQUIT");
  return [0, 1, 2].some(isatty) ? signal : AbortSignal.any([signal, interrupt]);
}

/** The codes that a shell, and `timeout`, would give. */
function exitCode(file: string, result: RunResult): number {
  if (result.status === "spawn-failed") {
    const missing = result.error?.code === "ENOENT";
    warn(`Could not run ${file}: ${missing ? "command not found" : result.error?.message}.`);
    return missing ? 127 : 126;
  }
  if (result.status === "timeout") {
    warn(`Ended ${file} at its --timeout.`);
    return 124;
  }
  return result.exitCode ?? exitCodeOf(result.signal ?? "SIGTERM");
}
