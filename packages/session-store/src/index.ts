export { encodeSessionId } from "./format/session-id.js";
export { ensureGitignoreEntry } from "./gitignore/add-entry.js";
export {
  ensureDirIgnoredByGit,
  findNearestGitignore,
  type IgnoreOptions,
  type IgnoreResult,
} from "./gitignore/ensure-ignored.js";
export { gitignoreEntryForDir } from "./gitignore/patterns.js";
export { FileSnapshotStore, type FileSnapshotStoreOptions } from "./store.js";
export type { SessionInfo, SessionLease, Snapshot, SnapshotInput } from "./types.js";
export { SessionBusyError } from "./write/access.js";
