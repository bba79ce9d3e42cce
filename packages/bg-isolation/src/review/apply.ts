import { tmpdir } from "node:os";
import { join } from "node:path";
import { decodePath, encodePath } from "@handrail/git-runner";
import {
  type FileChange,
  mergeStates,
  readState,
  sameState,
  writeAllOrNothing,
} from "@handrail/worktree-merge";
import type { ApplyResult } from "../api/results.js";
import type { Host } from "../host/host.js";
import { fromWorkspace } from "../journal/describe.js";
import type { Worktree } from "../journal/events.js";
import { diffTrees, type Entry, GITLINK, indexInfo, type TreeChange, withScratch } from "../save/trees.js";
import { Git, inRepository } from "../worktree/git.js";
import { withChange } from "./ended-run.js";
import { withEndingsOf } from "./line-endings.js";

/** Merges a run's change into the files of the checkout that it came from. The index and HEAD are not touched. */
export function applyRun(host: Host, runId: string, signal: AbortSignal): Promise<ApplyResult> {
  return withChange(host, runId, signal, async ({ run, baseline, work }): Promise<ApplyResult> => {
    const { worktree, saved } = run;
    const changes = await diffTrees(inRepository(worktree, signal), baseline, work);
    const relative = (paths: string[]): string[] => fromWorkspace(worktree.prefix, paths);
    const submodules = new Set([
      ...changes.filter(isSubmodule).map(({ path }) => path),
      ...(saved?.nested ?? []),
    ]);
    const skipped = submodules.size > 0 ? { skipped: relative([...submodules]) } : {};
    if (!saved?.work) return { status: "nothing", ...skipped };

    const { writes, conflicts } = await planMerge(
      worktree,
      changes.filter((change) => !isSubmodule(change)),
      signal,
    );
    if (conflicts.length > 0) return { status: "conflict", paths: relative(conflicts) };
    signal.throwIfAborted();
    const result = await writeAllOrNothing(worktree.root, writes);
    if (result.status === "conflict")
      return { status: "conflict", paths: relative(result.paths.map(decodePath)) };

    await host.journal.append({ type: "applied", runId });
    if (writes.length === 0) return { status: "nothing", ...skipped };
    return { status: "applied", paths: relative(writes.map(({ path }) => decodePath(path))), ...skipped };
  });
}

function isSubmodule({ before, after }: TreeChange): boolean {
  return before?.mode === GITLINK || after?.mode === GITLINK;
}

function planMerge(
  worktree: Worktree,
  changes: TreeChange[],
  signal: AbortSignal,
): Promise<{ writes: FileChange<Buffer>[]; conflicts: string[] }> {
  return withScratch(tmpdir(), async (dir) => {
    const [oldDir, newDir] = [join(dir, "before"), join(dir, "after")];
    await checkOut(
      worktree,
      oldDir,
      changes.map(({ path, before }) => [path, before]),
      signal,
    );
    await checkOut(
      worktree,
      newDir,
      changes.map(({ path, after }) => [path, after]),
      signal,
    );
    const hasModes = await trustsModes(worktree);
    const writes: FileChange<Buffer>[] = [];
    const conflicts: string[] = [];
    for (const change of changes) {
      signal.throwIfAborted();
      const path = encodePath(change.path);
      const current = await readState(worktree.root, path);
      const [base, theirs] = withEndingsOf(
        current,
        await readState(oldDir, path),
        await readState(newDir, path),
      );
      // Where git does not trust the executable bit, a different one is no edit, and must not stop a deletion.
      const isModeNoise =
        !hasModes && theirs.kind === "absent" && base.kind === "file" && current.kind === "file";
      const ours = isModeNoise ? { ...current, executable: base.executable } : current;
      const merged = mergeStates(base, ours, theirs, { strict: true });
      if (!merged) conflicts.push(change.path);
      else if (!sameState(merged, current)) writes.push({ path, before: current, after: merged });
    }
    return { writes, conflicts };
  });
}

async function trustsModes({ root }: Worktree): Promise<boolean> {
  return (await new Git(root).text(["config", "--type=bool", "--default=true", "core.fileMode"])) === "true";
}

/** Writes blobs as git would in the person's checkout, through its filters, so that they compare with the files there. */
async function checkOut(
  { root, head }: Worktree,
  dir: string,
  entries: Entry[],
  signal: AbortSignal,
): Promise<void> {
  const git = new Git(root, { GIT_INDEX_FILE: `${dir}.index` }, signal);
  const input = indexInfo(
    entries.filter(([, object]) => object),
    head,
  );
  if (input.length === 0) return;
  await git.bytes(["update-index", "-z", "--index-info"], { input });
  await git.bytes(["checkout-index", "--all", `--prefix=${dir}/`]);
}
