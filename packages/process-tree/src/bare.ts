// What a program that must start fast can import. Nothing below it loads execa.
export { runBare } from "./run-bare.js";
export { commandEnv } from "./start/environment.js";
export type { RunOptions, RunResult } from "./types.js";
