import { joinPath, toSystem } from "../disk/paths.js";
import { isBranch } from "../git/branches.js";
import { type GitCall, pathVariable } from "../git/call.js";
import { hasAny, parseOptions } from "../model/options.js";
import { isExact, UNKNOWN } from "../model/text.js";
import type { Trail } from "../model/trail.js";
import type { Evidence } from "../verdict/targets.js";
import { type Place, placesOf, submodulePlaces } from "./places.js";
import type { CommandEffect, GitEffect } from "./types.js";
import { effectsOf, type Facts } from "./verbs.js";

const EVERYTHING: GitEffect = { type: "discard", pathspecs: [], staged: true, unstaged: true };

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

/** What one call of git does, in each checkout that it acts on. */
export async function ofGit(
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
