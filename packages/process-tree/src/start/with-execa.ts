import { execa, type Options } from "execa";
import { findOnWindows } from "./find-on-windows.js";
import type { Child, Starter } from "./starter.js";

/**
 * execa's deadline, clean-up and output cap reach the child alone, and its promise waits for pipes that a
 * grandchild may hold. Ours cover the whole tree, so these are switched off.
 */
const START_ONLY = { buffer: false, cleanup: false, extendEnv: false, encoding: "buffer" } as const;

/** Starts a program with execa, which also runs Windows' shims such as `npm.cmd`, and scripts with a `#!` line. */
export const startWithExeca: Starter = async (file, args, options, onStarted) => {
  const program = process.platform === "win32" ? await findOnWindows(file, "command", options) : file;
  const child = execa(program, args, { ...options, ...START_ONLY } as Options);
  const failure = child.catch((error: Error) => error.cause ?? error);
  if (child.pid === undefined) throw await failure;
  return onStarted(child as unknown as Child);
};
