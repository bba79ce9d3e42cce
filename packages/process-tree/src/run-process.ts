import { checkText } from "./arguments/check.js";
import { planRun } from "./arguments/run-plan.js";
import { run } from "./run.js";
import { startWithExeca } from "./start/with-execa.js";
import type { Encoding, RunOptions, RunResult } from "./types.js";

/** Runs a program, without a shell, with a deadline and bounded output, and ends everything that it started. */
export async function runProcess<E extends Encoding = "utf8">(
  file: string,
  args: readonly string[] = [],
  options: RunOptions<E> = {},
): Promise<RunResult<E>> {
  return run(planRun(file, args, options), startWithExeca);
}

/** As {@link runProcess}, for a command line that the system's shell reads: `/bin/sh`, or `cmd.exe` on Windows. */
export async function runShell<E extends Encoding = "utf8">(
  command: string,
  options: RunOptions<E> = {},
): Promise<RunResult<E>> {
  checkText("command", command);
  if (process.platform !== "win32") return runProcess("/bin/sh", ["-c", command], options);
  // With /s, cmd.exe drops the outer quotes and reads the rest as typed. It knows no escape for a quote.
  const plan = planRun(process.env.ComSpec ?? "cmd.exe", ["/d", "/s", "/c", `"${command}"`], options);
  return run({ ...plan, verbatim: true }, startWithExeca);
}
