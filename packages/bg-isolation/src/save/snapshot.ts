import { lstat, readdir } from "node:fs/promises";
import { decodePath, type StatusEntry } from "@handrail/git-runner";
import { unlessMissing } from "../faults.js";
import type { Baseline, Worktree } from "../journal/events.js";
import { locate } from "../worktree/carry.js";
import { type Git, inWorktree } from "../worktree/git.js";
import { stage, stageEntries, unstage } from "./stage.js";
import { diffTrees, GITLINK, type TreeChange } from "./trees.js";

/** A worktree as a run left it. */
export interface Snapshot {
  tree: string;
  /** The run's change: how `tree` differs from the baseline. */
  changes: TreeChange[];
  /** The commit that was checked out, if any. */
  head: string | null;
  /** New paths that are not in `tree`, because they are ignored or withheld. */
  leftOut: string[];
  /** Nested repositories and submodules with work in them, which no tree can hold. */
  nested: string[];
}

/** Whether the set names the path or a folder above it. */
export function isWithheld(withheld: ReadonlySet<string>, path: string): boolean {
  return (
    withheld.has(path) ||
    [...path.matchAll(/\//g)].some(({ index }) => withheld.has(path.slice(0, index + 1)))
  );
}

/** Stages all that the run left, and writes it as a tree. */
export async function takeSnapshot(worktree: Worktree, baseline: Baseline): Promise<Snapshot> {
  const git = inWorktree(worktree);
  const withheld = new Set(baseline.withheld);
  const { head, entries } = await git.status({ ignored: true });
  const isNew = ({ kind }: StatusEntry): boolean => kind === "untracked" || kind === "ignored";
  const own = entries.filter((entry) => !(isNew(entry) && isWithheld(withheld, entry.path)));
  const ignored = own.filter(({ kind }) => kind === "ignored");
  const visible = own.filter(({ kind }) => kind !== "ignored");
  const isNested = ({ path, submodule, worktreeMode }: StatusEntry): boolean =>
    path.endsWith("/") || (submodule !== null && worktreeMode === GITLINK);
  await stageEntries(
    git,
    visible.filter((entry) => !isNested(entry) && (entry.kind !== "changed" || entry.unstaged !== ".")),
  );

  let tree = await git.text(["write-tree"]);
  let changes = await diffTrees(git, baseline.commit, tree);
  const forced = changes.filter(({ path, before }) => !before && isWithheld(withheld, path));
  // A file that the run only untracked and ignored is still there, and `apply` must not delete the person's copy.
  const ignoredPaths = new Set(ignored.map(({ path }) => path));
  const hidden = changes.filter(({ path, after }) => !after && isWithheld(ignoredPaths, path));
  if (forced.length + hidden.length > 0) {
    await unstage(
      git,
      forced.map(({ path }) => path),
    );
    await stage(
      git,
      hidden.map(({ path }) => path),
    );
    tree = await git.text(["write-tree"]);
    changes = await diffTrees(git, baseline.commit, tree);
  }
  for (const { path } of hidden) ignoredPaths.delete(path);
  const links = changes.filter(({ after }) => after?.mode === GITLINK);
  const nested = [...visible.filter(isNested), ...links].map(({ path }) => path.replace(/\/$/, ""));
  return {
    tree,
    changes,
    head,
    leftOut: [...ignoredPaths, ...forced.map(({ path }) => path)],
    nested: [...new Set([...nested, ...(await filledPlaceholders(git, worktree))])],
  };
}

/** A submodule is an empty folder in a new worktree, and git does not report what a run writes into it. */
async function filledPlaceholders(git: Git, { path: top }: Worktree): Promise<string[]> {
  if (!(await unlessMissing(lstat(locate(top, ".gitmodules"))))) return [];
  const index = decodePath(await git.bytes(["ls-files", "--stage", "-z"]));
  const filled: string[] = [];
  for (const entry of index.split("\0").filter((line) => line.startsWith(GITLINK))) {
    const path = entry.slice(entry.indexOf("\t") + 1);
    const names = (await unlessMissing(readdir(locate(top, path)))) ?? [];
    if (names.length > 0 && !names.includes(".git")) filled.push(path);
  }
  return filled;
}
