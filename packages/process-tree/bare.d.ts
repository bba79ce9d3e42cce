export { commandEnv, type RunOptions, type RunResult, runBare } from "./dist/index.js";
