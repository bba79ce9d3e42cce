import type { SpawnOptions } from "node:child_process";
import { type FileHandle, open } from "node:fs/promises";
import { checkCommand, checkText } from "./arguments/check.js";
import { explainSpawnError } from "./start/spawn-error.js";
import { spawnProgram } from "./start/spawn-program.js";
import type { DetachedOptions, DetachedResult } from "./types.js";

/** Starts a child that outlives us on purpose. Nothing here will end it, so it must bound itself. */
export async function startDetached(
  file: string,
  args: readonly string[] = [],
  options: DetachedOptions = {},
): Promise<DetachedResult> {
  const { cwd, env, logFile } = options;
  checkCommand(file, args, options);
  if (logFile !== undefined) checkText("logFile", logFile);
  let log: FileHandle | undefined;
  try {
    if (logFile !== undefined) log = await open(logFile, "a", 0o600);
    const output = log?.fd ?? "ignore";
    const how: SpawnOptions = {
      cwd,
      env,
      detached: true,
      windowsHide: true,
      stdio: ["ignore", output, output],
    };
    return await spawnProgram(file, args, how, (child): DetachedResult => {
      // On Windows a missing program shows only at its exit, when the caller has had its answer.
      child.on("error", () => {}).unref();
      return { status: "started", pid: child.pid };
    });
  } catch (caught) {
    const error = caught as NodeJS.ErrnoException;
    return {
      status: "spawn-failed",
      error: error.syscall === "open" ? error : await explainSpawnError(error, file, cwd),
    };
  } finally {
    await log?.close();
  }
}
