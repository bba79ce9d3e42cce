import { pathWithin, realPath } from "@handrail/basics";
import type { CommandEffect } from "@handrail/checkout-guard";
import { CommitGuardError } from "@handrail/commit-guard";
import { GitError } from "@handrail/git-runner";
import { Surroundings } from "../checkout/surroundings.js";
import type { Settings } from "../settings.js";
import type { CallOptions, Refusal } from "../types.js";
import type { Harm } from "./harm.js";
import { refusalFor } from "./messages.js";
import { PersonsWork } from "./persons-work.js";
import { Rehearsal } from "./rehearsal.js";
import { harmOfRemoval } from "./removals.js";

/** A hook must answer before its host gives up on it and lets the command run. */
const TIMEOUT_MS = 20_000;

/** The first harm that nobody can agree to, or else all that the command would discard. */
async function findHarm(effects: readonly CommandEffect[], around: Surroundings): Promise<Harm | undefined> {
  const rehearsals = new Map<string, Rehearsal>();
  const commits = effects.some(({ type }) => type === "commit");
  const harmOf = async (effect: CommandEffect): Promise<Harm | undefined> => {
    if (effect.type === "remove") return harmOfRemoval(effect, around);
    if (!commits && (effect.type === "copy" || effect.type === "stage")) return undefined;
    const checkout = await around.checkoutAt(effect.type === "copy" ? effect.path : effect.folder);
    if (!checkout) return undefined;
    const rehearsal =
      rehearsals.get(checkout.root) ??
      new Rehearsal(new PersonsWork(checkout, await around.ownersOf(checkout), around));
    rehearsals.set(checkout.root, rehearsal);
    return rehearsal.play(effect);
  };
  let discard: Harm | undefined;
  for (const effect of effects) {
    const harm = await harmOf(effect).catch((error: unknown): Harm => {
      if (!(error instanceof GitError || error instanceof CommitGuardError) || error.code === "ABORTED")
        throw error;
      return { type: "unknown", operation: effect.operation, paths: [], cause: error.message };
    });
    if (harm && harm.type !== "discard") return harm;
    if (harm) discard = { ...harm, paths: [...new Set([...(discard?.paths ?? []), ...harm.paths])] };
  }
  return discard;
}

/** Holds a command's effects against the checkouts as they are now. */
export async function weigh(
  effects: readonly CommandEffect[],
  settings: Settings,
  { signal, timeoutMs = TIMEOUT_MS }: CallOptions,
): Promise<Refusal | undefined> {
  const workspace = await realPath(settings.cwd);
  const harm = await findHarm(effects, new Surroundings(workspace, settings, { signal, timeoutMs }));
  if (!harm) return undefined;
  const paths = harm.paths.map((path) => (path === workspace ? path : (pathWithin(workspace, path) ?? path)));
  return refusalFor(harm, paths.sort(), settings.advice);
}
