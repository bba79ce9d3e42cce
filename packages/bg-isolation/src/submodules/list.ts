import { join } from "node:path";
import { exists } from "@handrail/basics";
import { GITLINK } from "../save/trees.js";
import type { Git } from "../worktree/git.js";

/** The submodules in the index of the checkout at `top`, each with the commit that it records. */
export async function listSubmodules(git: Git, top: string): Promise<{ path: string; commit: string }[]> {
  if (!(await exists(join(top, ".gitmodules")))) return [];
  return (await git.paths(["ls-files", "--stage", "-z"]))
    .filter((entry) => entry.startsWith(GITLINK))
    .map((entry) => ({ path: entry.slice(entry.indexOf("\t") + 1), commit: entry.split(" ")[1] ?? "" }));
}
