import type { ApplyOptions } from "../api/options.js";
import type { ApplyResult, Conflict } from "../api/results.js";
import type { Host } from "../host/host.js";
import { definedOnly, fromWorkspace } from "../journal/describe.js";
import { diffTrees, isSubmodule } from "../save/trees.js";
import { inRepository } from "../worktree/git.js";
import { withChange } from "./ended-run.js";
import type { Merge } from "./merge-file.js";
import { planMerges } from "./plan-merges.js";
import { writeMerges } from "./write-merges.js";

/** Merges a run's change into the files of the checkout that it came from. The index and HEAD are not touched. */
export function applyRun(
  host: Host,
  runId: string,
  options: ApplyOptions & { signal: AbortSignal },
): Promise<ApplyResult> {
  const { signal, explain } = options;
  return withChange(host, runId, signal, async ({ run, baseline, work }): Promise<ApplyResult> => {
    const { worktree, saved } = run;
    const relative = (paths: string[]): string[] => fromWorkspace(worktree.prefix, paths);
    const named = (merges: { path: string }[]): string[] | undefined =>
      merges.length > 0 ? relative([...new Set(merges.map(({ path }) => path))]) : undefined;
    const explained = (merges: Merge[]): Conflict[] | undefined =>
      explain && merges.length > 0
        ? merges.map(({ path, conflict }) => ({ path: relative([path])[0], ...conflict }) as Conflict)
        : undefined;

    const changes = await diffTrees(inRepository(worktree, signal), baseline, work);
    const skipped = named([
      ...changes.filter(isSubmodule),
      ...(saved?.nested ?? []).map((path) => ({ path })),
    ]);
    if (!saved?.work) return definedOnly({ status: "nothing", skipped });

    const { root, merges } = await planMerges(host, { run, baseline, changes }, signal);
    const { paths, blocking, conflicted, marked, leftOut } = await writeMerges(root, merges, options);
    if (blocking.length > 0) {
      return definedOnly({
        status: "conflict",
        paths: named(blocking) ?? [],
        conflicts: explained(blocking),
      });
    }

    if (conflicted.length === 0) await host.journal.append({ type: "applied", runId });
    return definedOnly({
      ...(paths.length > 0 ? { status: "applied", paths: relative(paths) } : { status: "nothing" }),
      skipped,
      leftOut: named(leftOut),
      conflicted: named(conflicted),
      marked: named(marked),
      conflicts: explained([...conflicted, ...marked]),
    });
  });
}
