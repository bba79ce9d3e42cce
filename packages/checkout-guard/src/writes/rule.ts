import type { Options } from "../model/options.js";
import type { Scope } from "../model/scope.js";
import type { State } from "../model/state.js";

/** What one run of a program writes. Paths are as it was given them, or absolute. */
export interface Writes {
  /** Default: "only". */
  kind?: "check" | "anything";
  /** Written in place, so through a symlink. */
  contents?: readonly (string | undefined)[];
  /** Made, replaced or removed, so a symlink is itself the target. */
  entries?: readonly (string | undefined)[];
}

/** One run of a program. */
export interface Run {
  args: readonly string[];
  state: State;
  scope: Scope;
}

/** How to tell what a program writes. */
export interface Rule {
  /** The options that decide it, and all that take a value, in the notation of `parseOptions`. */
  syntax?: string;
  /** Options with which it may write anything. */
  unless?: string;
  writes(options: Options, run: Run): Writes | Promise<Writes>;
}

/** The three answers that name no path. */
export const NOTHING: Writes = {};
export const CHECK: Writes = { kind: "check" };
export const ANYTHING: Writes = { kind: "anything" };
