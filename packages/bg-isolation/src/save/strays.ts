import type { Baseline, Stash } from "../journal/events.js";
import type { IsolatedRun } from "../journal/run.js";
import { adminDir, type Git, inWorktree } from "../worktree/git.js";
import { commitPrivately } from "./commit.js";
import { holdsWithheld } from "./history.js";
import { isCovered } from "./snapshot.js";
import { diffTrees, writeTree } from "./trees.js";

/** The reason in the reflog for a move of HEAD to a commit that a save made. */
export const OUR_MOVE = "handrail: saved";

/** The refs that outlast a `discard`. */
const LASTING = ["--exclude=handrail/*", "--branches", "--tags", "--remotes"];

/**
 * A commit that leads to all that the run committed and then walked away from, with a reset, a checkout or an amend,
 * to its own `stashes`, and to `earlier`. `kept` are the commits that its other refs will hold.
 */
export async function gatherStrays(
  run: IsolatedRun,
  baseline: Baseline,
  { kept, stashes, earlier }: { kept: (string | undefined)[]; stashes: Stash[]; earlier?: string },
): Promise<string | undefined> {
  const git = inWorktree(run.worktree);
  const { head, source } = run.worktree;
  const known = [head, source?.head, baseline.commit, earlier, ...kept].filter((id) => id !== undefined);
  const moves = (await git.reflog("HEAD")).filter(({ message }) => message !== OUR_MOVE);
  const visited = [...moves, ...stashes].map(({ id }) => id);
  if (visited.every((id) => known.includes(id))) return earlier;
  const input = [...new Set(visited), ...known.map((id) => `^${id}`), ""].join("\n");
  const args = [
    "rev-list",
    "--topo-order",
    "--reverse",
    "--parents",
    "--ignore-missing",
    "--stdin",
    "--not",
    ...LASTING,
    "--",
  ];
  const strays = (await git.lines(args, { input })).map((line) => line.split(" "));
  const parents = new Set(strays.flatMap((ids) => ids.slice(1)));
  let ends = strays.map(([id = ""]) => id).filter((id) => !parents.has(id));
  if (ends.length > 0 && (await holdsWithheld(git, baseline, ends))) {
    const copies = await withoutWithheld(run, baseline, strays);
    ends = ends.map((id) => copies.get(id) ?? id);
  }
  const all = [...new Set(earlier ? [earlier, ...ends] : ends)];
  if (all.length <= 1) return all[0];
  return commitPrivately(git, `${baseline.commit}^{tree}`, all, "Commits that the run left behind");
}

/** Copies commits, parents first, without files such as `.env`, which no ref may hold. */
async function withoutWithheld(
  { worktree }: IsolatedRun,
  baseline: Baseline,
  commits: string[][],
): Promise<Map<string, string>> {
  const git = inWorktree(worktree);
  const withheld = new Set(baseline.withheld);
  const copies = new Map<string, string>();
  for (const [id = ""] of commits) {
    const removals = (await diffTrees(git, id, baseline.commit)).filter(
      ({ path, after }) => !after && isCovered(withheld, path),
    );
    copies.set(id, await copyCommit(git, id, await writeTree(git, adminDir(worktree), id, removals), copies));
  }
  return copies;
}

async function copyCommit(git: Git, id: string, tree: string, copies: Map<string, string>): Promise<string> {
  const text = (await git.bytes(["cat-file", "commit", id]))
    .toString("latin1")
    .replace(/^tree \w+\n(parent \w+\n)*/, (links) =>
      links.replace(/^tree \w+/, `tree ${tree}`).replace(/(?<=parent )\w+/g, (old) => copies.get(old) ?? old),
    );
  return git.text(["hash-object", "-w", "-t", "commit", "--stdin"], { input: Buffer.from(text, "latin1") });
}
