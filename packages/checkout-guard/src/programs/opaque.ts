import { setOf } from "../model/lookup.js";
import type { Scope } from "../model/scope.js";
import { endedSomehow, type State } from "../model/state.js";
import { READ_ONLY } from "../writes/readers.js";

/** Beside the readers, these make no file or folder either, in their usual use. */
const INERT = setOf("base64 chmod file less rg tree uniq");

/** The outcome of a program that we know nothing about. */
export function runOpaque(state: State, scope: Scope): State[] {
  scope.disk.uncertain = true;
  return endedSomehow(state);
}

/** The outcome of a program that we know only by name. A walk for writes has already noted what it does to the disk. */
export function runUnmodelled(name: string, state: State, scope: Scope): State[] {
  return scope.writes || READ_ONLY.has(name) || INERT.has(name)
    ? endedSomehow(state)
    : runOpaque(state, scope);
}
