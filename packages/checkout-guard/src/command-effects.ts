import { checkPath } from "@handrail/basics";
import { carriedBy, ofFile } from "./effects/of-files.js";
import { ofGit } from "./effects/of-git.js";
import type { CommandEffect, EffectOptions } from "./effects/types.js";
import { inspect } from "./inspect.js";
import type { Sighting } from "./model/scope.js";
import { initialState } from "./model/state.js";
import { UNKNOWN } from "./model/text.js";
import { findSuspects } from "./verdict/suspects.js";
import type { Evidence } from "./verdict/targets.js";

/** What stands for a command that is past a limit, of which nothing is known. */
const WORST_CASE = "git add -A; git commit";

async function effectsOfSighting(
  sighting: Sighting,
  suspects: readonly string[],
  evidence: Evidence,
): Promise<CommandEffect[]> {
  if (sighting.kind === "git")
    return [...(await ofGit(sighting, suspects, evidence)), ...(await carriedBy(sighting, evidence))];
  if (sighting.kind === "file") return ofFile(sighting, evidence);
  if (sighting.kind === "remove") return sighting.forced ? ofFile(sighting, evidence) : [];
  if (sighting.kind !== "unreadable" && sighting.kind !== "limit") return [];
  const { words, calls } = findSuspects(sighting.kind === "limit" ? WORST_CASE : sighting.text);
  evidence.trail.mentions.push({ cwd: evidence.cwd, words });
  const found: CommandEffect[] = [];
  for (const call of calls)
    found.push(...(await ofGit({ ...call, state: initialState(UNKNOWN, {}) }, suspects, evidence)));
  return found;
}

/**
 * Lists, in order and without running anything, what a shell command may do to uncommitted work: stage, commit,
 * discard, stash or remove it. It does not look at which work there is.
 */
export async function commandEffects(command: string, options: EffectOptions): Promise<CommandEffect[]> {
  const suspects = options?.suspects ?? [];
  for (const suspect of suspects) checkPath("Each of suspects", suspect);
  const effects: CommandEffect[] = [];
  const collect = async (sighting: Sighting, evidence: Evidence): Promise<undefined> => {
    effects.push(...(await effectsOfSighting(sighting, suspects, evidence)));
  };
  await inspect(command, options, collect, { givesPaths: true });
  return effects;
}
