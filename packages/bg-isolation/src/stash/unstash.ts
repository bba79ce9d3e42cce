import type { TreeChange } from "@handrail/git-runner";
import type { UsedStash } from "../journal/events.js";
import type { IsolatedRun, SeenStash } from "../journal/run.js";
import { commitPrivately } from "../save/commit.js";
import type { Snapshot } from "../save/snapshot.js";
import { transplant } from "../save/transplant.js";
import { diffTrees } from "../save/trees.js";
import { inWorktree } from "../worktree/git.js";
import { readStashedFiles } from "./evidence.js";
import { judgeStash } from "./judge.js";
import { putBack, readStash, type StashContent } from "./list.js";
import { isPersons } from "./owner.js";

/** A run's change, less what it took from the person's stash. */
export interface Unstashed {
  /** The baseline with the entries that the run took in, and how the run's files differ from that. */
  base: string;
  changes: TreeChange[];
  used: UsedStash[];
  /** What those entries hold. */
  stashed: TreeChange[];
  /** Files in which their lines cannot be told from the run's. */
  entangled: string[];
}

interface Finding {
  use: UsedStash;
  content: StashContent;
  paths: string[];
}

/** Puts back the person's stash entries that the run dropped, and tells their lines from its own. */
export async function withoutStashes(
  run: IsolatedRun,
  baseline: string,
  snapshot: Snapshot,
): Promise<Unstashed> {
  const { worktree } = run;
  const git = inWorktree(worktree);
  const findings = await findUses(run, baseline, snapshot);
  const used = findings.map(({ use }) => use);
  // An entry that an earlier save has put back is the person's to drop.
  const dropped = run.stashes?.filter(
    ({ id, wasDropped }) => wasDropped && used.some((use) => use.id === id),
  );
  if (dropped?.length) await putBack(worktree, dropped, run.stashes ?? []);

  let base = baseline;
  const entangled: string[] = [];
  for (const { use, content, paths } of findings) {
    if (!use.isTaken) {
      entangled.push(...paths);
      continue;
    }
    const drift = await diffTrees(git, content.parent, base);
    const { tree, conflicts, displaced } = await transplant(worktree, content.changes, base, drift);
    base = await commitPrivately(git, tree, [base], "A stash entry that the run took in");
    entangled.push(...conflicts, ...displaced);
  }
  const changes = base === baseline ? snapshot.changes : await diffTrees(git, base, snapshot.tree);
  return { base, changes, used, stashed: findings.flatMap(({ content }) => content.changes), entangled };
}

async function findUses(run: IsolatedRun, baseline: string, { tree, changes }: Snapshot): Promise<Finding[]> {
  const git = inWorktree(run.worktree);
  const changed = new Set(changes.map(({ path }) => path));
  const earlier = new Map(run.saved?.stashes?.map((use) => [use.id, use]));
  const seen = new Map<string, SeenStash>(
    [...earlier.values(), ...(run.stashes ?? [])].map((each) => [each.id, each]),
  );
  const findings: Finding[] = [];
  for (const stash of seen.values()) {
    const isSuspect = stash.wasDropped || earlier.has(stash.id);
    const content = isSuspect || changed.size > 0 ? await readStash(git, stash.id) : undefined;
    if (!content || !(isSuspect || content.changes.some(({ path }) => changed.has(path)))) continue;
    if (!(await isPersons(run, stash, content))) continue;
    const verdict = judgeStash(stash, await readStashedFiles(run.worktree, content, { baseline, tree }));
    const known = earlier.get(stash.id);
    const use = known?.isTaken ? known : (verdict.use ?? known);
    if (use) findings.push({ use, content, paths: verdict.paths });
  }
  return findings;
}
