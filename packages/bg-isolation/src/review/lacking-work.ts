import { type FileState, sameState, splitLines } from "@handrail/worktree-merge";
import type { Host } from "../host/host.js";
import { fromWorkspace } from "../journal/describe.js";
import { diffTrees } from "../save/trees.js";
import { bytesOf } from "../save/versions.js";
import { inRepository } from "../worktree/git.js";
import { withChange } from "./ended-run.js";
import type { Merge } from "./merge-file.js";
import { planMerges } from "./plan-merges.js";

const MOST_NAMED = 5;

/** Says where the checkout lacks an applied run's change. An undo, git or an editor may have taken it out again. */
export async function lackingWork(
  host: Host,
  runId: string,
  signal: AbortSignal,
): Promise<string | undefined> {
  const found = await withChange(host, runId, signal, async ({ run, baseline, work }) => {
    const changes = await diffTrees(inRepository(run.worktree, signal), baseline, work);
    const { merges } = await planMerges(host, { run, baseline, changes }, signal);
    const paths = merges.filter((merge) => !isInCheckout(merge)).map(({ path }) => path);
    return fromWorkspace(run.worktree.prefix, paths);
  });
  if (!Array.isArray(found)) return found.status === "refused" ? found.reason : undefined;
  if (found.length === 0) return undefined;
  const more = found.length > MOST_NAMED ? ` and ${found.length - MOST_NAMED} more` : "";
  return `Your checkout no longer holds its change to ${found.slice(0, MOST_NAMED).join(", ")}${more}.`;
}

function isInCheckout({ base, yours, theirs, result, conflict, renamedTo }: Merge): boolean {
  if (renamedTo !== undefined) return false;
  if (result && !conflict) return sameState(result, yours);
  // Markers, or a later edit beside the run's lines, conflict although those lines are all there.
  const [before, now] = [countLines(base), countLines(yours)];
  const added = [...countLines(theirs)].filter(([line, times]) => times > (before.get(line) ?? 0));
  return added.length > 0 && added.every(([line, times]) => (now.get(line) ?? 0) >= times);
}

function countLines(state: FileState): Map<string, number> {
  const counts = new Map<string, number>();
  for (const line of splitLines(bytesOf(state))) {
    const text = line.replace(/\r?\n$/, "");
    counts.set(text, (counts.get(text) ?? 0) + 1);
  }
  return counts;
}
