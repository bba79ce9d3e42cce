import { join } from "node:path";
import { privateRefs } from "../journal/describe.js";
import type { Baseline } from "../journal/events.js";
import type { IsolatedRun } from "../journal/state.js";
import { commitPrivately } from "../save/commit.js";
import { isWithheld } from "../save/snapshot.js";
import { stageEntries } from "../save/stage.js";
import type { Created } from "./create.js";
import { inWorktree } from "./git.js";
import { runSetup } from "./setup.js";

/**
 * Runs the set-up, and then fixes what the run starts from. Whatever is not the run's goes into a private commit with
 * HEAD detached at it. So `git commit -a` in the run cannot put the person's edits on the branch, and `git reset --hard`
 * cannot turn their removal into the run's work.
 */
export async function prepareWorktree(
  run: IsolatedRun,
  { carried, included }: Created,
  signal: AbortSignal,
): Promise<Baseline> {
  const { worktree, request } = run;
  const { head } = worktree;
  const git = inWorktree(worktree);
  await stageEntries(git, carried);
  if (request.setup) await runSetup(request.setup, join(worktree.path, worktree.prefix), signal);
  const entries = request.setup || included.length > 0 ? (await git.status({ ignored: true })).entries : [];

  // A nested repository that the set-up cloned is no more the run's than its ignored output is.
  const unsaveable = entries.filter(({ kind, path }) => kind === "ignored" || path.endsWith("/"));
  const withheld = new Set(unsaveable.map(({ path }) => path));
  for (const path of included) if (!isWithheld(withheld, path)) withheld.add(path);
  if (run.saved?.work && run.baseline) {
    return { commit: run.baseline.commit, withheld: [...new Set([...run.baseline.withheld, ...withheld])] };
  }

  const made = entries.filter(({ path, submodule }) => !submodule && !isWithheld(withheld, path));
  if (carried.length + made.length === 0) return { commit: head, withheld: [...withheld] };
  await stageEntries(git, made);
  const tree = await git.text(["write-tree"]);
  if (tree === (await git.text(["rev-parse", `${head}^{tree}`])))
    return { commit: head, withheld: [...withheld] };
  const commit = await commitPrivately(git, tree, [head], "Uncommitted edits from before the run");
  await git.update(
    ["update-ref", "--no-deref", "--stdin"],
    `update ${privateRefs(run.runId).baseline} ${commit}\nupdate HEAD ${commit}\n`,
  );
  return { commit, withheld: [...withheld] };
}
