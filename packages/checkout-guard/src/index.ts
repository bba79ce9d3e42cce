export { checkCommand } from "./check-command.js";
export { findSourceCheckout } from "./find-source-checkout.js";
export type { CheckOptions, CommandContext, CommitOptions, Verdict } from "./types.js";
export { wouldCommit } from "./would-commit.js";
