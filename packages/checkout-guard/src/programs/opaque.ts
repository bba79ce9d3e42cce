import type { Scope } from "../model/scope.js";
import { endedSomehow, type State } from "../model/state.js";
import { setOf } from "../model/text.js";

/** Programs that make no file or folder, so that what we know of the disk still holds after them. */
const INERT =
  setOf(`base64 chmod cmp cut diff dirs du egrep file grep hash hostname id jq less nl rg seq shopt sleep stat tr
  tree ulimit umask uname uniq wait wc whoami`);

/** The outcome of a program that we know nothing about. */
export function runOpaque(state: State, scope: Scope): State[] {
  scope.disk.uncertain = true;
  return endedSomehow(state);
}

/** The outcome of a program that we know only by name. */
export function runUnmodelled(name: string, state: State, scope: Scope): State[] {
  return INERT.has(name) ? endedSomehow(state) : runOpaque(state, scope);
}
