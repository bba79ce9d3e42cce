import { exists, isInside } from "@handrail/basics";
import { encodePath, type TreeChange } from "@handrail/git-runner";
import { ABSENT, checkOut, readStates } from "@handrail/worktree-merge";
import type { Host } from "../host/host.js";
import type { Worktree } from "../journal/events.js";
import type { IsolatedRun } from "../journal/run.js";
import { isSubmodule } from "../save/trees.js";
import { Git } from "../worktree/git.js";
import { type Merge, mergeFile, type Sides } from "./merge-file.js";
import { withPersonsRenames, withRunsRenames } from "./renames.js";

/** Merges a run's changes with the files of the checkout at `root`, and writes nothing. */
export async function planMerges(
  host: Host,
  { run, baseline, changes }: { run: IsolatedRun; baseline: string; changes: TreeChange[] },
  signal: AbortSignal,
): Promise<{ root: string; merges: Merge[] }> {
  const root = await targetOf(host, run.worktree);
  const git = new Git(root, {}, signal);
  const sides = await readSides(
    git,
    root,
    changes.filter((change) => !isSubmodule(change)),
  );
  const files = await withPersonsRenames(git, root, baseline, withRunsRenames(sides));
  const hasModes = (await git.text(["config", "--type=bool", "--default=true", "core.fileMode"])) === "true";
  return { root, merges: files.map((file) => mergeFile(file, { hasModes, runId: run.runId })) };
}

/** A child run goes into its parent's worktree if the caller is there, and otherwise into the person's checkout. */
async function targetOf(host: Host, { root, source }: Worktree): Promise<string> {
  return source && isInside(source.root, await host.workspace()) && (await exists(source.root))
    ? source.root
    : root;
}

async function readSides(git: Git, root: string, changes: TreeChange[]): Promise<Sides[]> {
  const bases = await checkOut(
    git.bytes,
    changes.map(({ path, before }) => ({ path, object: before })),
  );
  const theirs = await checkOut(
    git.bytes,
    changes.map(({ path, after }) => ({ path, object: after })),
  );
  const yours = await readStates(
    root,
    changes.map(({ path }) => encodePath(path)),
  );
  return changes.map(({ path }, index) => ({
    path,
    base: bases[index] ?? ABSENT,
    yours: yours[index] ?? ABSENT,
    theirs: theirs[index] ?? ABSENT,
  }));
}
