/** What a command would do to the person's work. Paths are absolute. */
export type Harm = {
  /** Such as `git reset`. */
  operation: string;
} & (
  | { type: "commit" | "discard" | "discard-for-good"; paths: string[]; doubtful: boolean }
  | { type: "clean-ignored" | "remove-repository" | "remove-worktree"; paths: string[] }
  | { type: "amend" | "stash-in-run" | "delayed-commit" | "delayed-discard"; paths: [] }
  | { type: "drop-stash"; paths: []; entries: string[] }
  /** git or the record did not answer, so nothing is proved. */
  | { type: "unknown"; paths: []; cause: string }
);
