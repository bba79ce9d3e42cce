import type { DiffResult } from "../api/results.js";
import type { Host } from "../host/host.js";
import { fromWorkspace } from "../journal/describe.js";
import { diffTrees } from "../save/trees.js";
import { inRepository } from "../worktree/git.js";
import { withChange } from "./ended-run.js";

/** The run's own change as a patch. */
export function diffRun(host: Host, runId: string, signal: AbortSignal): Promise<DiffResult> {
  return withChange(
    host,
    runId,
    signal,
    async ({ run: { worktree }, baseline, work }): Promise<DiffResult> => {
      const git = inRepository(worktree, signal);
      const paths = (await diffTrees(git, baseline, work)).map(({ path }) => path);
      if (paths.length === 0) return { status: "nothing" };
      const patch = await git.bytes([
        "-c",
        "core.quotePath=false",
        "diff-tree",
        "--patch",
        "--find-renames",
        baseline,
        work,
      ]);
      return { status: "changed", patch: patch.toString(), paths: fromWorkspace(worktree.prefix, paths) };
    },
  );
}
