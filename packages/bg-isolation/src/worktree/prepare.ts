import { join } from "node:path";
import { exists } from "@handrail/basics";
import type { StatusEntry } from "@handrail/git-runner";
import type { BackgroundRunsOptions } from "../api/host-options.js";
import { privateRef } from "../journal/describe.js";
import type { Baseline } from "../journal/events.js";
import type { IsolatedRun } from "../journal/run.js";
import { commitPrivately } from "../save/commit.js";
import { isCovered } from "../save/snapshot.js";
import { isNested, stageEntries } from "../save/stage.js";
import { treeOf, writeIndex } from "../save/trees.js";
import { sourceOf } from "./carry.js";
import type { Contents } from "./create.js";
import { copyDependencies } from "./dependencies.js";
import { Git, inWorktree } from "./git.js";
import { configuredSetup, runSetup } from "./setup.js";

type SetupOptions = Pick<BackgroundRunsOptions, "autoSetup" | "env">;

const MAX_LACKING = 50;

/** Runs the set-up, and then fixes what the run starts from, so that none of it can be taken for the run's work. */
export async function prepareWorktree(
  run: IsolatedRun,
  { carried, ignored, ...contents }: Contents,
  options: SetupOptions,
  signal: AbortSignal,
): Promise<Baseline> {
  const { worktree } = run;
  const git = inWorktree(worktree);
  await stageEntries(git, carried);
  const { hasRun, copied } = await setUp(run, ignored, options, signal);
  const included = [...contents.included, ...copied];
  const entries = hasRun || included.length > 0 ? (await git.status({ ignored: true })).entries : [];
  const lacking = await findLacking(worktree.path, ignored);

  const withheld = new Set(entries.filter(({ kind }) => kind === "ignored").map(({ path }) => path));
  for (const path of included) if (!isCovered(withheld, path)) withheld.add(path);
  const made = entries.filter((entry) => !isNested(entry) && !isCovered(withheld, entry.path));
  if (run.saved?.work && run.baseline)
    return { ...(await keepBaseline(run, run.baseline, [...withheld], made)), lacking };

  await stageEntries(git, made);
  const mayDiffer = carried.length + made.length > 0 || worktree.source;
  return { commit: mayDiffer ? await commitBaseline(run) : worktree.head, withheld: [...withheld], lacking };
}

async function setUp(
  { worktree, request }: IsolatedRun,
  ignored: string[],
  { autoSetup, env }: SetupOptions,
  signal: AbortSignal,
): Promise<{ hasRun: boolean; copied: string[] }> {
  if (request.elsewhere) return { hasRun: false, copied: [] };
  const command =
    !request.setup && autoSetup ? await configuredSetup(new Git(worktree.root, {}, signal)) : "";
  const setup = command ? { command } : request.setup;
  if (setup) await runSetup(setup, { cwd: join(worktree.path, worktree.prefix), env, signal });
  const copy = { from: sourceOf(worktree), to: worktree.path, signal };
  return {
    hasRun: setup !== undefined,
    copied: command === undefined ? await copyDependencies(ignored, copy) : [],
  };
}

/** Those nearest the top come first, since `.env` and `dist/` say more than a deep cache. */
async function findLacking(top: string, ignored: string[]): Promise<string[]> {
  const depthOf = (path: string): number => path.slice(0, -1).split("/").length;
  const lacking: string[] = [];
  for (const path of ignored.toSorted((a, b) => depthOf(a) - depthOf(b))) {
    if (lacking.length === MAX_LACKING) break;
    if (!(await exists(join(top, path)))) lacking.push(path);
  }
  return lacking;
}

/**
 * Commits the index privately, and detaches HEAD at it. So `git commit -a` in the run cannot put the person's edits on
 * the branch, and `git reset --hard` cannot turn their removal into the run's work.
 */
async function commitBaseline({ worktree, runId }: IsolatedRun): Promise<string> {
  const git = inWorktree(worktree);
  const tree = await writeIndex(git);
  const start = worktree.source?.head ?? worktree.head;
  if (start === worktree.head && tree === (await treeOf(git, start))) return start;
  // The id keeps apart two runs that start in one second, whose stash entries are known by this commit.
  const commit = await commitPrivately(
    git,
    tree,
    [worktree.head],
    `Uncommitted edits from before run ${runId}`,
  );
  await git.update(
    ["update-ref", "--no-deref", "--stdin"],
    `update ${privateRef(runId)} ${commit}\nupdate HEAD ${commit}\n`,
  );
  return commit;
}

/** A resumed run's files already hold what its first set-up changed, so the second's changes are taken back or withheld. */
async function keepBaseline(
  { worktree }: IsolatedRun,
  baseline: Baseline,
  withheld: string[],
  made: StatusEntry[],
): Promise<Baseline> {
  if (made.length > 0) await inWorktree(worktree).bytes(["read-tree", "--reset", "-u", "HEAD"]);
  const added = made.filter(({ kind }) => kind === "untracked").map(({ path }) => path);
  return { commit: baseline.commit, withheld: [...new Set([...baseline.withheld, ...withheld, ...added])] };
}
