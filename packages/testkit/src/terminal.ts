import { type ProgramOptions, type RunningProgram, startProgram } from "./program.js";

/**
 * Starts a program on a real pseudo-terminal of 100 by 40, which util-linux's `script` provides.
 * Writing to `child.stdin` types, and `output.stdout` is the screen.
 */
export function startOnTerminal(file: string, args: string[], options: ProgramOptions = {}): RunningProgram {
  const words = [file, ...args].map((word) => `'${word.replaceAll("'", "'\\''")}'`);
  const command = `stty cols 100 rows 40; exec ${words.join(" ")}`;
  return startProgram("script", ["-qefc", command, "/dev/null"], {
    ...options,
    env: { TERM: "xterm", SHELL: "/bin/sh", ...options.env },
  });
}
