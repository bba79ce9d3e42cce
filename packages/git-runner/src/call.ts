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

/** One call, with its defaults filled in. `env` is git's whole environment. */
export interface Call extends RunOptions {
  args: readonly string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  timeoutMs: number;
  maxOutputBytes: number;
}
