import type { CallOptions, GitResult, RunOptions } from "./call.js";
import type { StatusEntry, StatusReport } from "./read/porcelain.js";
import type { Repository } from "./read/repository.js";
import type { StatusOptions } from "./read/status.js";

/** Runs git for one folder. */
export interface GitRunner {
  /** Runs `git ...args`. Throws a `GitError` unless it exits with 0 or an allowed code. */
  run(args: readonly string[], options: RunOptions & { encoding: "buffer" }): Promise<GitResult<Buffer>>;
  run(args: readonly string[], options?: RunOptions & { encoding?: "utf8" }): Promise<GitResult>;
  run(args: readonly string[], options?: RunOptions): Promise<GitResult<string | Buffer>>;
  /** The checkout that holds the folder, or null if there is none. */
  repo(options?: CallOptions): Promise<Repository | null>;
  /** What differs from HEAD in the folder's subtree. Paths start at the repository's root. */
  status(options?: StatusOptions): Promise<StatusEntry[]>;
  /** The same entries, with the commit and branch that they were compared to, from one git call. */
  statusReport(options?: StatusOptions): Promise<StatusReport>;
}
