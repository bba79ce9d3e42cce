import { stat } from "node:fs/promises";
import { findCheckout } from "@handrail/basics";
import type { Checkout } from "../journal/events.js";
import { findParentWorktree, type ParentWorktree } from "../worktree/children.js";

/** What the disk says of a workspace's surroundings. */
export interface Whereabouts {
  checkout: Checkout;
  commonDir?: string;
  /** Set if the workspace is in a run's worktree. */
  inside?: ParentWorktree;
}

/** Looks around a workspace. Runs no git. */
export async function findWhereabouts(workspace: string): Promise<Whereabouts> {
  // What is wrong with a repository is for git to say, once a run needs it.
  const found = await findCheckout(workspace).catch(() => undefined);
  const root = found?.root ?? workspace;
  const [mark, inside] = await Promise.all([markOf(root), found && findParentWorktree(found)]);
  return { checkout: { root, mark }, commonDir: found?.commonDir, inside };
}

/** A name for a folder that a rename does not change. Inode numbers are used again, so the birth time is part of it. */
export async function markOf(folder: string): Promise<string | undefined> {
  const stats = await stat(folder, { bigint: true }).catch(() => undefined);
  return stats?.birthtimeNs ? `${stats.ino}-${stats.birthtimeNs}` : undefined;
}
