import type { GitRunner } from "@handrail/git-runner";

/** Where a command would run. */
export interface CommandContext {
  /** The folder that the shell starts in. */
  cwd: string;
  /** The shell's whole environment. Default: ours. */
  env?: NodeJS.ProcessEnv;
  /** Looks up aliases. With one given, the guard loads no code after it is imported. */
  git?: GitRunner;
  /** Stops the check, which then rejects with the signal's reason. */
  signal?: AbortSignal;
}

/** Where a command would run, and what it must leave alone. */
export interface CheckOptions extends CommandContext {
  /** The checkouts to protect. */
  protectedRoots: readonly string[];
}

/** Where a command would run, and the checkout that it should not commit in. */
export interface CommitOptions extends CommandContext {
  /** Any folder of that checkout. */
  checkout: string;
}

/** Whether a command may run. `root` is one of `protectedRoots`; `message` is written for a model. */
export type Verdict = { blocked: false } | { blocked: true; root: string; message: string };
