import { checkPath } from "@handrail/basics";
import { checkoutAt, gitDirOf } from "./disk/checkouts.js";
import { fromCaller, isSame } from "./disk/paths.js";
import { inspect } from "./inspect.js";
import type { Sighting } from "./model/scope.js";
import { UNKNOWN } from "./model/text.js";
import type { CommitOptions } from "./types.js";
import { findSuspects } from "./verdict/suspects.js";
import { affects, type Evidence, isPlausible } from "./verdict/targets.js";

async function commitsIn(checkout: string, sighting: Sighting, evidence: Evidence): Promise<boolean> {
  if (sighting.kind !== "commit" && sighting.kind !== "unreadable" && sighting.kind !== "limit") return false;
  const { disk } = evidence;
  const top = await checkoutAt(disk, checkout);
  if (!top) return false;
  if (sighting.kind === "limit") return true;
  if (sighting.kind === "unreadable") {
    const { words, calls } = findSuspects(sighting.text);
    return (
      calls.some(({ verb }) => verb === "commit") && isPlausible(top, evidence, [sighting.cwd, ...words])
    );
  }
  if (sighting.path.includes(UNKNOWN)) return (await affects(top, sighting, evidence)) !== "no";
  const { path, entry } = await disk.find(sighting.path);
  if (entry.kind !== "folder" && !disk.uncertain) return false;
  return isSame(path, await gitDirOf(disk, top)) || isSame((await checkoutAt(disk, path)) ?? "", top);
}

/**
 * Whether a shell command would, or plausibly could, run `git commit` in a checkout. A commit in another repository
 * does not count, nor one in a submodule or another worktree.
 */
export async function wouldCommit(command: string, options: CommitOptions): Promise<boolean> {
  checkPath("checkout", options?.checkout);
  const checkout = fromCaller(options.checkout);
  const judge = async (sighting: Sighting, evidence: Evidence): Promise<true | undefined> =>
    (await commitsIn(checkout, sighting, evidence)) || undefined;
  return (await inspect(command, options, judge)) ?? false;
}
