import { findCheckout } from "@handrail/basics";
import { GitError } from "@handrail/git-runner";
import type { DiffResult } from "../api/results.js";
import type { Host } from "../host/host.js";
import { fromWorkspace } from "../journal/describe.js";
import type { Worktree } from "../journal/events.js";
import { diffTrees } from "../save/trees.js";
import { Git, inRepository } from "../worktree/git.js";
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
      const patch = await readPatch(worktree, [baseline, work], signal);
      return { status: "changed", patch, paths: fromWorkspace(worktree.prefix, paths) };
    },
  );
}

/** A patch with a binary file cannot be applied anyway, so it may as well be readable, as git-crypt's files then are. */
async function readPatch(worktree: Worktree, ends: string[], signal: AbortSignal): Promise<string> {
  const args = ["-c", "core.quotePath=false", "diff-tree", "--patch", "--find-renames", ...ends];
  const patch = (await inRepository(worktree, signal).bytes(args)).toString();
  if (!/^Binary files /m.test(patch)) return patch;
  // Only the checkout has the attributes and the keys, and it may be gone or locked by now.
  if ((await findCheckout(worktree.root))?.commonDir !== worktree.commonDir) return patch;
  return new Git(worktree.root, {}, signal).bytes([...args, "--textconv"]).then(String, (error: unknown) => {
    if (error instanceof GitError && !signal.aborted) return patch;
    throw error;
  });
}
