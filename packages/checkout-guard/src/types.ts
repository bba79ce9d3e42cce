import type { GitRunner } from "@handrail/git-runner";

/** Where a command would run. */
export interface CommandContext {
  /** The folder that the shell starts in. */
  cwd: string;
  /** The shell's whole environment. Default: ours. */
  env?: NodeJS.ProcessEnv;
  /** The command's language. Default: bash; on Windows, bash or PowerShell, as the text suggests. */
  shell?: "bash" | "powershell" | "cmd";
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

/** Where a command would run, and what the caller knows of it. */
export interface WritesOptions extends CommandContext {
  /** It is the project's own test command, so a program in it that is not known counts as a check. */
  check?: boolean;
}

/** What a command can write. */
export interface CommandWrites {
  /**
   * "only": nothing but `paths`, so with none it only reads. "check": tests, a type check, a linter or a build,
   * which leave the sources alone. "anything": there is no telling.
   */
  kind: "only" | "check" | "anything";
  /** The files and folders that it is known to write, of whatever kind it is. They are absolute, and need not exist. */
  paths: string[];
  /** Those of `paths` that it is done with before it starts a program that may take long, such as the tests. */
  early?: string[];
  /** Existing files and folders that it hands to a program that we do not know, which may write them or only read them. */
  named?: string[];
}
