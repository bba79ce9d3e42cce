import { lstat } from "node:fs/promises";
import { readSpelling, unlessMissing } from "@handrail/basics";
import type { StatusEntry, TreeChange } from "@handrail/git-runner";
import type { Baseline, Worktree } from "../journal/events.js";
import { submodulesWithWork } from "../submodules/work.js";
import { locate } from "../worktree/carry.js";
import { adminDir, type Git, withCase } from "../worktree/git.js";
import { ignoredIn } from "../worktree/ignored.js";
import { ignoredRepositoriesWithWork } from "./ignored-repositories.js";
import { stageRecased } from "./recased.js";
import { isNested, stage, stageEntries, unstage } from "./stage.js";
import { diffTrees, GITLINK, writeIndex } from "./trees.js";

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
  /** Set if the run has left the baseline: the paths at which `tree` still lacks the person's edits. */
  dropped?: string[];
}

/** Whether the set names the path or a folder above it. */
export function isCovered(paths: ReadonlySet<string>, path: string): boolean {
  const folders = [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1));
  return paths.has(path) || folders.some((folder) => paths.has(folder));
}

/** Stages all that the run left, and writes it as a tree. */
export async function takeSnapshot(worktree: Worktree, baseline: Baseline): Promise<Snapshot> {
  const { ignoresCase } = await readSpelling({
    ...worktree,
    root: worktree.path,
    gitDir: adminDir(worktree),
  });
  if (ignoresCase) await stageRecased(worktree);
  const git = withCase(worktree, ignoresCase);
  const withheld = new Set(baseline.withheld);
  const { head, entries } = await git.status({ ignored: true });
  const isWithheld = ({ path }: { path: string }): boolean => isCovered(withheld, path);
  const ignored = entries.filter((entry) => entry.kind === "ignored" && !isWithheld(entry));
  const untracked = entries.filter(({ kind }) => kind === "untracked");
  const exposed = new Set([...untracked.filter(isWithheld), ...(await linksForIgnored(worktree, untracked))]);
  const edited = entries.filter((entry) => isUnstaged(entry) && !isNested(entry) && !exposed.has(entry));
  await stageEntries(git, edited);
  let { tree, changes } = await compareIndex(git, baseline);

  const forced = changes.filter((change) => !change.before && isWithheld(change));
  // A file that the run only untracked and ignored is still there, and `apply` must not delete the person's copy.
  const leftOut = new Set(ignored.map(({ path }) => path));
  const hidden = changes.filter(({ path, after }) => !after && isCovered(leftOut, path));
  if (forced.length + hidden.length > 0) {
    await unstage(git, forced);
    await stage(git, hidden);
    ({ tree, changes } = await compareIndex(git, baseline));
  }
  for (const { path } of hidden) leftOut.delete(path);
  for (const { path } of [...forced, ...exposed]) leftOut.add(path);

  const links = changes.filter(({ after }) => after?.mode === GITLINK);
  const nested = [...entries.filter(isNested), ...links].map(({ path }) => path.replace(/\/$/, ""));
  const allIgnored = entries.filter(({ kind }) => kind === "ignored").map(({ path }) => path);
  nested.push(
    ...(await submodulesWithWork(worktree)),
    ...(await ignoredRepositoriesWithWork(worktree, allIgnored)),
  );
  return { tree, changes, head, leftOut: [...leftOut], nested: [...new Set(nested)] };
}

function isUnstaged({ kind, unstaged }: StatusEntry): boolean {
  return kind === "changed" ? unstaged !== "." : kind !== "ignored";
}

async function compareIndex(git: Git, baseline: Baseline): Promise<Pick<Snapshot, "tree" | "changes">> {
  const tree = await writeIndex(git);
  return { tree, changes: await diffTrees(git, baseline.commit, tree) };
}

/** A rule such as `node_modules/` misses a link that a run puts in that folder's place, which is still not its work. */
async function linksForIgnored(
  { root, path: top }: Worktree,
  untracked: StatusEntry[],
): Promise<StatusEntry[]> {
  const links: StatusEntry[] = [];
  for (const entry of untracked) {
    if ((await unlessMissing(lstat(locate(top, entry.path))))?.isSymbolicLink()) links.push(entry);
  }
  const ignored = await ignoredIn(
    root,
    links.map(({ path }) => `${path}/`),
  );
  return links.filter(({ path }) => ignored.has(`${path}/`));
}
