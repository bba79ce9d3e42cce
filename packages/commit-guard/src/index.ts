export { findCheckoutRoot } from "./checkout/checkout.js";
export { CommitGuardError, type CommitGuardErrorCode } from "./error.js";
export { GitCommitGuard } from "./guard.js";
export type * from "./options.js";
export type * from "./results.js";
