import { spawn } from "node:child_process";
import { once } from "node:events";
import { open } from "node:fs/promises";
import type { DetachedOptions, DetachedResult } from "./types.js";

/** Starts a child that outlives us on purpose. Nothing here will end it, so it must bound itself. */
export async function startDetached(
  file: string,
  args: readonly string[] = [],
  options: DetachedOptions = {},
): Promise<DetachedResult> {
  const { cwd, env, logFile } = options;
  const log = logFile === undefined ? undefined : await open(logFile, "a", 0o600);
  try {
    const output = log?.fd ?? "ignore";
    const child = spawn(file, args, { cwd, env, detached: true, stdio: ["ignore", output, output] });
    await once(child, "spawn");
    child.unref();
    return { status: "started", pid: child.pid as number };
  } catch (error) {
    return { status: "spawn-failed", error: error as Error };
  } finally {
    await log?.close();
  }
}
