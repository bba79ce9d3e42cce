/** Why a call failed. `FAILED` is any failure that has no code of its own. */
export type GitErrorCode =
  | "GIT_MISSING"
  | "NOT_A_REPOSITORY"
  | "DUBIOUS_OWNERSHIP"
  | "LOCK_HELD"
  | "TIMEOUT"
  | "ABORTED"
  | "OUTPUT_TOO_LARGE"
  | "FAILED";

interface Details {
  args: readonly string[];
  exitCode?: number | null;
  stdout?: string;
  stderr?: string;
  cause?: unknown;
}

/** A git call that did not end with an allowed exit code. */
export class GitError extends Error {
  override readonly name = "GitError";
  readonly code: GitErrorCode;
  /** The arguments as the caller gave them. */
  readonly args: readonly string[];
  /** Null if git did not start, or did not end by itself. */
  readonly exitCode: number | null;
  /** What git printed, if it ended by itself. */
  readonly stdout: string;
  readonly stderr: string;

  constructor(code: GitErrorCode, message: string, details: Details) {
    super(message, { cause: details.cause });
    this.code = code;
    this.args = details.args;
    this.exitCode = details.exitCode ?? null;
    this.stdout = details.stdout ?? "";
    this.stderr = details.stderr ?? "";
  }
}
