import { type FileHandle, open } from "node:fs/promises";
import { checkCommand, checkText } from "./arguments/check.js";
import { commandEnv } from "./start/environment.js";
import { explainSpawnError } from "./start/spawn-error.js";
import type { StartOptions } from "./start/starter.js";
import { startWithExeca } from "./start/with-execa.js";
import type { DetachedOptions, DetachedResult } from "./types.js";

/** Starts a child that outlives us on purpose. Nothing here will end it, so it must bound itself. */
export async function startDetached(
  file: string,
  args: readonly string[] = [],
  options: DetachedOptions = {},
): Promise<DetachedResult> {
  const { cwd, env = commandEnv(), logFile } = options;
  checkCommand(file, args, options);
  if (logFile !== undefined) checkText("logFile", logFile);
  let log: FileHandle | undefined;
  try {
    if (logFile !== undefined) log = await open(logFile, "a", 0o600);
    const output = log?.fd ?? "ignore";
    const how: StartOptions = {
      cwd,
      env,
      detached: true,
      windowsHide: true,
      stdio: ["ignore", output, output],
    };
    return await startWithExeca(file, args, how, (child): DetachedResult => {
      child.unref();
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
