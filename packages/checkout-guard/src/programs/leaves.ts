import type { Program, Scope } from "../model/scope.js";
import type { State } from "../model/state.js";
import { isBrief, noteProgram } from "../writes/programs.js";
import { forgetContents } from "../writes/targets.js";
import { FILE_PROGRAMS } from "./files.js";
import { FILTER_PROGRAMS } from "./filters.js";
import { forgeClient, hub } from "./github.js";
import { runUnmodelled } from "./opaque.js";
import { PRINTERS } from "./printers.js";
import { rsync } from "./rsync.js";

/** The programs that we model and that run no other. What they write is in the tables of `writes/`. */
export const LEAVES = new Map<string, Program>(
  Object.entries({
    hub,
    rsync,
    gh: forgeClient("gh"),
    glab: forgeClient("glab"),
    ...PRINTERS,
    ...FILTER_PROGRAMS,
    ...FILE_PROGRAMS,
  }),
);

/** Follows a program that runs no other. `own` says that it is a file of the project's, which only shares a name. */
export async function runLeaf(
  name: string,
  args: readonly string[],
  state: State,
  scope: Scope,
  own = false,
): Promise<State[]> {
  const model = LEAVES.get(name);
  scope.trail.delayed ||= own || !(model || isBrief(name));
  if (!scope.writes) return model ? model(args, state, scope) : runUnmodelled(name, state, scope);
  const written = await noteProgram(name, args, state, scope, own);
  const outcomes = await (model ? model(args, state, scope) : runUnmodelled(name, state, scope));
  if (!Object.hasOwn(FILE_PROGRAMS, name)) await forgetContents(written, scope);
  // Any program may fail, and what the command does then may write too.
  return outcomes.map((outcome) => ({ ...outcome, status: "either" }));
}
