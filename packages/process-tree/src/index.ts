export { runBare } from "./run-bare.js";
export { runProcess, runShell } from "./run-process.js";
export { commandEnv } from "./start/environment.js";
export { startDetached } from "./start-detached.js";
export type { DetachedOptions, DetachedResult, RunOptions, RunResult, StreamName } from "./types.js";
