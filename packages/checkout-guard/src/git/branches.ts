import { checkoutAt, commonDirOf } from "../disk/checkouts.js";
import { parseOptions } from "../model/options.js";
import type { Program, Scope } from "../model/scope.js";
import { ended, endedSomehow, type State } from "../model/state.js";
import { UNKNOWN } from "../model/text.js";
import { pathVariable } from "./call.js";

/** Whether the repository has a branch on disk; undefined if its files do not tell. */
export async function hasBranch(name: string, state: State, { disk }: Scope): Promise<boolean | undefined> {
  const top = await checkoutAt(disk, state.cwd);
  if (!top || name.includes(UNKNOWN) || pathVariable(state, "GIT_DIR")) return undefined;
  const common = await commonDirOf(disk, top);
  if ((await disk.kindOf(`${common}/refs/heads`)) !== "folder") return undefined;
  if ((await disk.kindOf(`${common}/refs/heads/${name}`)) !== "absent") return true;
  if ((await disk.kindOf(`${common}/packed-refs`)) === "absent") return false;
  return (await disk.read(`${common}/packed-refs`))?.includes(` refs/heads/${name}\n`);
}

/** `checkout` and `switch`. A branch with a free name gets made, so `git switch -c x || git switch x` stops there. */
export const newBranch: Program = async (args, state, scope) => {
  const { given, operands } = parseOptions(args, "b|c|create=");
  const name = given.get("create");
  const { tested, trail, disk } = scope;
  if (!tested || !name || operands.length > 0 || trail.branchesChanged || disk.uncertain)
    return endedSomehow(state);
  return (await hasBranch(name, state, scope)) === false ? ended(state, "ok") : endedSomehow(state);
};
