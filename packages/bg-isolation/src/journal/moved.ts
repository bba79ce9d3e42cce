import { join } from "node:path";
import { pathWithin } from "@handrail/basics";
import type { Moved } from "./events.js";
import type { Run } from "./run.js";

type Located = Pick<Run, "cwd" | "checkout" | "parent" | "worktree">;

/** The new places of a run or a schedule whose checkout has moved, or nothing for another checkout's. */
export function afterMove(located: Located, { from, to, commonDir }: Moved): Located | undefined {
  const { cwd, checkout, parent, worktree } = located;
  const root = checkout?.root ?? worktree?.root;
  const isOfCheckout = root === undefined ? pathWithin(from.root, cwd) !== undefined : root === from.root;
  // Another checkout may have been made under the old name.
  if (!isOfCheckout || (checkout?.mark && from.mark && checkout.mark !== from.mark)) return undefined;
  const follow = (path: string): string => {
    const way = pathWithin(from.root, path);
    return way === undefined ? path : join(to.root, way);
  };
  return {
    cwd: follow(cwd),
    checkout: to,
    ...(parent && { parent: { ...parent, cwd: follow(parent.cwd) } }),
    ...(worktree && { worktree: { ...worktree, root: to.root, commonDir: commonDir ?? worktree.commonDir } }),
  };
}
