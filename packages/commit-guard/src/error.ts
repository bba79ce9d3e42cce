/** Why a guard could not do its work. Faults of git itself arrive as git-runner's `GitError`. */
export type CommitGuardErrorCode = "NOT_A_REPOSITORY" | "STATE_UNREADABLE" | "TIMEOUT" | "ABORTED";

/** A fault with a stable `code`. */
export class CommitGuardError extends Error {
  override readonly name = "CommitGuardError";

  constructor(
    readonly code: CommitGuardErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}
