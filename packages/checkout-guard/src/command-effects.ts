import { checkPath } from "@handrail/basics";
import { joinPath, toSystem } from "./disk/paths.js";
import { type Place, placesOf, submodulePlaces } from "./effects/places.js";
import type { CommandEffect, EffectOptions, GitEffect } from "./effects/types.js";
import { effectsOf, type Facts } from "./effects/verbs.js";
import { isBranch } from "./git/branches.js";
import { type GitCall, pathVariable } from "./git/call.js";
import { rewriteOptions } from "./git/verbs.js";
import { inspect } from "./inspect.js";
import { hasAny, parseOptions } from "./model/options.js";
import type { Sighting } from "./model/scope.js";
import { initialState } from "./model/state.js";
import { isExact, UNKNOWN } from "./model/text.js";
import type { Trail } from "./model/trail.js";
import { destinations } from "./programs/files.js";
import { findSuspects } from "./verdict/suspects.js";
import type { Evidence } from "./verdict/targets.js";

const EVERYTHING: GitEffect = { type: "discard", pathspecs: [], staged: true, unstaged: true };
/** What stands for a command that is past a limit, of which nothing is known. */
const WORST_CASE = "git add -A; git commit";

/** What the first operand of `git checkout` is. git takes a name that is both for the branch. */
async function firstOperand({ args, state }: GitCall, evidence: Evidence): Promise<Facts["first"]> {
  const [first = UNKNOWN] = parseOptions(args, "b= B= orphan=").operands;
  const isElsewhere = !isExact(state.cwd) || pathVariable(state, "GIT_DIR") !== undefined;
  if (!isExact(first)) return "unknown";
  if (isElsewhere && /^\w[\w/-]*$/.test(first)) return "branch";
  if (await isBranch(first, state, evidence)) return "branch";
  return (await evidence.disk.kindOf(joinPath(state.cwd, first))) === "absent" ? "unknown" : "file";
}

/** Such as `git reset --hard` or `git stash drop`. */
function operationOf({ verb, args: [first = ""] }: GitCall): string {
  return /^(stash|reflog) [a-z]+$|^\S+ --(hard|abort|skip|continue)$/.test(`${verb} ${first}`)
    ? `git ${verb} ${first}`
    : `git ${verb}`;
}

/** An effect in one place. Where the call's folder is not known for sure, its pathspecs may match anything. */
function placed(
  effect: GitEffect,
  { folder, exact, indexOnly }: Place,
  operation: string,
  { forked, delayed }: Pick<Trail, "forked" | "delayed">,
): CommandEffect {
  const own =
    indexOnly && effect.type === "discard" ? { ...effect, unstaged: false, source: undefined } : effect;
  const widened = !exact && "pathspecs" in own ? { ...own, pathspecs: [] } : own;
  return { ...widened, operation, folder: toSystem(folder), certain: !forked && exact, delayed };
}

async function ofGit(
  call: GitCall,
  suspects: readonly string[],
  evidence: Evidence,
): Promise<CommandEffect[]> {
  const { verb, args, state } = call;
  const first = verb === "checkout" ? await firstOperand(call, evidence) : "unknown";
  const effects = effectsOf(verb, args, { first, knownInput: isExact(state.stdin) });
  const options = parseOptions(args, "f|force recurse-submodules?");
  const resetsSubmodules =
    verb === "submodule"
      ? hasAny(options, "force") && /^(update|deinit)$/.test(options.operands[0] ?? "")
      : hasAny(options, "recurse-submodules") && effects.some(({ type }) => type === "discard");
  if (effects.length === 0 && !resetsSubmodules) return [];
  const places = await placesOf(state, suspects, evidence);
  // Files that are staged in another checkout's index are on their way into that one's next commit.
  if (places.length > 1 && effects.some(({ type }) => type === "stage"))
    effects.push({ type: "commit", index: true, amend: false });
  const found: CommandEffect[] = [];
  for (const place of places) {
    found.push(...effects.map((effect) => placed(effect, place, operationOf(call), evidence.trail)));
    const inner = resetsSubmodules ? await submodulePlaces(place.folder, evidence.disk) : [];
    found.push(
      ...inner.map((each) => placed(EVERYTHING, each, `git ${verb}`, { ...evidence.trail, forked: true })),
    );
  }
  return found;
}

async function ofFile(
  { operation, path, destination }: { operation: string; path: string; destination?: string },
  { disk }: Evidence,
): Promise<CommandEffect[]> {
  const { entry, path: source } = await disk.find(path, false);
  if (entry.source !== source) return [];
  const to = destination && (await disk.find(destination)).path;
  const copy: CommandEffect[] = to
    ? [{ type: "copy", operation, path: toSystem(source), destination: toSystem(to) }]
    : [];
  return operation === "cp" || operation === "ln"
    ? copy
    : [...copy, { type: "remove", operation, path: toSystem(source) }];
}

/** `git mv` takes a file's uncommitted work along to its new name. */
async function carriedBy({ verb, args, state }: GitCall, evidence: Evidence): Promise<CommandEffect[]> {
  const options = verb === "mv" ? rewriteOptions(verb, args) : undefined;
  const found: CommandEffect[] = [];
  for (const [source, destination] of options ? await destinations(options, state, evidence.disk) : [])
    found.push(
      ...(await ofFile({ operation: "cp", path: joinPath(state.cwd, source), destination }, evidence)),
    );
  return found;
}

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
