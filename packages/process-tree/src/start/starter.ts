import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { findOnWindows } from "./find-on-windows.js";

type Stream = "ignore" | "inherit" | "pipe" | number;

/** A child that has started. */
export type Child = ChildProcess & { pid: number };

/** How to start a child, in the words that Node and execa share. */
export interface StartOptions {
  cwd?: string;
  env: NodeJS.ProcessEnv;
  argv0?: string;
  detached: boolean;
  stdio: [Stream, Stream, Stream];
  windowsHide: boolean;
  windowsVerbatimArguments?: boolean;
}

/** Starts a program, and rejects if the system refuses. `onStarted` runs before any of the child's events can. */
export type Starter = <T>(
  file: string,
  args: readonly string[],
  options: StartOptions,
  onStarted: (child: Child) => T,
) => Promise<T>;

/** Starts a program with Node's own `spawn`. */
export const startBare: Starter = async (file, args, options, onStarted) => {
  const program = process.platform === "win32" ? await findOnWindows(file, "binary", options) : file;
  const child = spawn(program, args, options);
  if (child.pid === undefined) throw (await once(child, "error"))[0];
  return onStarted(child as Child);
};
