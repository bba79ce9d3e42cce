export { runProcess } from "./run-process.js";
export { startDetached } from "./start-detached.js";
export type { DetachedOptions, DetachedResult, RunOptions, RunResult, StreamName } from "./types.js";
