export { checkCommand } from "./check-command.js";
export { commandEffects } from "./command-effects.js";
export { commandFolders, commandWrites } from "./command-writes.js";
export type { CommandEffect, EffectOptions, Pathspecs } from "./effects/types.js";
export { findSourceCheckout } from "./find-source-checkout.js";
export type {
  CheckOptions,
  CommandContext,
  CommandWrites,
  CommitOptions,
  Verdict,
  WritesOptions,
} from "./types.js";
export { wouldCommit } from "./would-commit.js";
