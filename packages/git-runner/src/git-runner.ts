import type { StatusEntry, StatusReport } from "./read/porcelain.js";
import type { Repository } from "./read/repository.js";
import type { StatusOptions } from "./read/status.js";

/** What every call takes. */
export interface CallOptions {
  /** Where git runs. A relative path starts at the runner's folder, which is also the default. */
  cwd?: string;
  /** Added to the runner's environment last, so it can set `GIT_INDEX_FILE` and its kin. `undefined` unsets. */
  env?: NodeJS.ProcessEnv;
  signal?: AbortSignal;
  /** Default: the runner's. */
  timeoutMs?: number;
  /** More than this on stdout or stderr fails the call with `OUTPUT_TOO_LARGE`. Default: 256 MiB. */
  maxOutputBytes?: number;
}

/** What {@link GitRunner.run} takes. */
export interface RunOptions extends CallOptions {
  /** Written to stdin. Without it, stdin is closed. */
  input?: string | Uint8Array;
  /** The type of `stdout`. Default: `"utf8"`. */
  encoding?: "utf8" | "buffer";
  /** Exit codes, besides 0, that are an answer and not a failure. */
  allowExitCodes?: readonly number[];
  /** `"finish"` lets git complete an update even if this process is killed. Default: `"end"`. */
  onParentDeath?: "end" | "finish";
}

/** The whole, untrimmed answer of one call. */
export interface GitResult<Output extends string | Buffer = string> {
  exitCode: number;
  stdout: Output;
  stderr: string;
}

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
