export { GitError, type GitErrorCode } from "./git-error.js";
export type { CallOptions, GitResult, GitRunner, RunOptions } from "./git-runner.js";
export { decodePath, encodePath } from "./paths/encoding.js";
export { literalPathspec, literalPathspecs } from "./paths/pathspec.js";
export type { GitObject, StatusEntry, StatusReport } from "./read/porcelain.js";
export type { Repository } from "./read/repository.js";
export type { StatusOptions } from "./read/status.js";
export { isGitRepo, SpawnGitRunner, type SpawnGitRunnerOptions } from "./spawn-git-runner.js";
