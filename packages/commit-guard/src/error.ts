/** Why a guard could not do its work. Faults of git itself arrive as git-runner's `GitError`. */
export type CommitGuardErrorCode =
  | "NOT_A_REPOSITORY"
  | "REPOSITORY_REMOVED"
  | "NOT_SELECTED"
  | "STATE_UNREADABLE"
  | "STATE_UNWRITABLE"
  | "TIMEOUT"
  | "ABORTED";

/** A fault with a stable `code`. */
export class CommitGuardError extends Error {
  override readonly name = "CommitGuardError";
  /** For `NOT_SELECTED`: the paths that the selection lacks. */
  readonly paths: string[];
  /** For `NOT_SELECTED`: the turns that do hold those paths, the latest first. */
  readonly turns: number[];

  constructor(
    readonly code: CommitGuardErrorCode,
    message: string,
    options?: ErrorOptions & { paths?: string[]; turns?: number[] },
  ) {
    super(message, options);
    this.paths = options?.paths ?? [];
    this.turns = options?.turns ?? [];
  }
}
