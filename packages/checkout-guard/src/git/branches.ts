import { checkoutAt, commonDirOf } from "../disk/checkouts.js";
import { hasAny, parseOptions } from "../model/options.js";
import type { Program, Scope } from "../model/scope.js";
import { ended, endedSomehow, type State } from "../model/state.js";
import { UNKNOWN } from "../model/text.js";
import { type GitCall, pathVariable } from "./call.js";

/** The branches that a call of git may make. */
export function branchesMadeBy({ verb, args }: GitCall): string[] {
  if (!/^(branch|checkout|switch|worktree|fetch|update-ref)$/.test(verb)) return [];
  const options = parseOptions(args, "b|B|c|C|create= d|D|delete l|list");
  const names = options.operands.filter((name) => verb !== "fetch" || name.includes(":"));
  if (verb === "branch" && hasAny(options, "delete list")) return [];
  const created = options.given.get("create");
  return (created && verb !== "branch" ? [created] : names).map((name) =>
    name.slice(name.indexOf(":") + 1).replace(/^refs\/heads\//, ""),
  );
}

/** Whether the repository has a branch, or may have by now; undefined if its files do not tell. */
export async function hasBranch(
  name: string,
  state: State,
  { disk, trail }: Pick<Scope, "disk" | "trail">,
): Promise<boolean | undefined> {
  if (trail.newBranches.has(name)) return true;
  const top = await checkoutAt(disk, state.cwd);
  if (!top || name.includes(UNKNOWN) || pathVariable(state, "GIT_DIR")) return undefined;
  const common = await commonDirOf(disk, top);
  if ((await disk.kindOf(`${common}/refs/heads`)) !== "folder") return undefined;
  if ((await disk.kindOf(`${common}/refs/heads/${name}`)) !== "absent") return true;
  if ((await disk.kindOf(`${common}/packed-refs`)) === "absent") return false;
  return (await disk.read(`${common}/packed-refs`))?.includes(` refs/heads/${name}\n`);
}

/** Whether a name is surely a branch. `hasBranch` also says yes to `topic` beside `topic/a`, since the name is taken. */
export async function isBranch(
  name: string,
  state: State,
  scope: Pick<Scope, "disk" | "trail">,
): Promise<boolean> {
  const top = await checkoutAt(scope.disk, state.cwd);
  if (!top || /(^|\/)\./.test(name) || scope.trail.newBranches.has(name)) return false;
  const ref = `${await commonDirOf(scope.disk, top)}/refs/heads/${name}`;
  return (await scope.disk.kindOf(ref)) !== "folder" && (await hasBranch(name, state, scope)) === true;
}

/** `checkout` and `switch`. A branch with a free name gets made, so `git switch -c x || git switch x` stops there. */
export const newBranch: Program = async (args, state, scope) => {
  const { given, operands } = parseOptions(args, "b|c|create=");
  const name = given.get("create");
  const { tested, disk } = scope;
  if (!tested || !name || operands.length > 0 || disk.uncertain) return endedSomehow(state);
  return (await hasBranch(name, state, scope)) === false ? ended(state, "ok") : endedSomehow(state);
};
