export { findCheckoutRoot } from "./checkout/locate.js";
export { CommitGuardError, type CommitGuardErrorCode } from "./error.js";
export { GitCommitGuard } from "./guard.js";
export type {
  BeginOptions,
  CallOptions,
  CommitOptions,
  GuardOptions,
  StepOptions,
  TrackOptions,
  UndoOptions,
} from "./options.js";
export type { Changes, CommitResult, EndResult, RecordSummary, UndoPreview, UndoResult } from "./results.js";
