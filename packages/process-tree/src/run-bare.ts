import { planRun } from "./arguments/run-plan.js";
import { run } from "./run.js";
import { startBare } from "./start/starter.js";
import type { Encoding, RunOptions, RunResult } from "./types.js";

/** As `runProcess`, without execa, for a known program such as git. On Windows that must be an `.exe` on PATH. */
export async function runBare<E extends Encoding = "utf8">(
  file: string,
  args: readonly string[] = [],
  options: RunOptions<E> = {},
): Promise<RunResult<E>> {
  return run(planRun(file, args, options), startBare);
}
