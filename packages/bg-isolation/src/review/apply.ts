import { exists, isInside } from "@handrail/basics";
import { encodePath, type TreeChange } from "@handrail/git-runner";
import { ABSENT, checkOut, readStates } from "@handrail/worktree-merge";
import type { ApplyOptions } from "../api/options.js";
import type { ApplyResult, Conflict } from "../api/results.js";
import type { Host } from "../host/host.js";
import { definedOnly, fromWorkspace } from "../journal/describe.js";
import type { Worktree } from "../journal/events.js";
import { diffTrees, isSubmodule } from "../save/trees.js";
import { Git, inRepository } from "../worktree/git.js";
import { withChange } from "./ended-run.js";
import { type Merge, mergeFile, type Sides } from "./merge-file.js";
import { withPersonsRenames, withRunsRenames } from "./renames.js";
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

    const root = await targetOf(host, worktree);
    const git = new Git(root, {}, signal);
    const sides = await readSides(
      git,
      root,
      changes.filter((change) => !isSubmodule(change)),
    );
    const files = await withPersonsRenames(git, root, baseline, withRunsRenames(sides));
    const hasModes =
      (await git.text(["config", "--type=bool", "--default=true", "core.fileMode"])) === "true";
    const merges = files.map((file) => mergeFile(file, { hasModes, runId }));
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
