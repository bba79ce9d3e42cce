import type { RunOptions } from "../call.js";

/** Runs git with the caller's own folder, settings and signal, and gives what it printed. */
export type RunGit = (args: string[], options?: RunOptions) => Promise<Buffer>;
