import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";
import { once } from "node:events";

/** A child that has started. */
export type Child = ChildProcess & { pid: number };

/** Starts a program, and rejects if the system refuses. `onStarted` runs before any of the child's events can. */
export async function spawnProgram<T>(
  file: string,
  args: readonly string[],
  options: SpawnOptions,
  onStarted: (child: Child) => T,
): Promise<T> {
  // Only cmd.exe runs shims such as npm.cmd, and cross-spawn knows how to quote for it.
  const start = process.platform === "win32" ? (await import("cross-spawn")).default : spawn;
  const child = start(file, [...args], options);
  if (child.pid === undefined) throw (await once(child, "error"))[0];
  return onStarted(child as Child);
}
