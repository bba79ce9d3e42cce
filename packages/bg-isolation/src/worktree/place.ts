import { lstat, readdir } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { isInside, realPath, searchedFolders, unlessMissing } from "@handrail/basics";
import { GitError, type Repository, SpawnGitRunner } from "@handrail/git-runner";
import type { Worktree } from "../journal/events.js";

/** Chooses a run's worktree without making anything. Gives `null` outside a repository, and throws if git fails. */
export async function placeWorktree(
  cwd: string,
  runId: string,
  candidates: string[],
  from = "HEAD",
): Promise<Worktree | null> {
  if (!(await unlessMissing(lstat(cwd)))?.isDirectory()) return null;
  const git = new SpawnGitRunner(cwd);
  const [found, resolved] = await Promise.allSettled([
    git.repo(),
    git.run(["rev-parse", "--quiet", "--verify", `${from}^{commit}`], { allowExitCodes: [1] }),
  ]);
  const repository = await confirm(cwd, found);
  if (!repository) return null;
  if (resolved.status === "rejected") throw resolved.reason;
  const { root, commonDir, prefix } = repository;
  const head = resolved.value.stdout.trim();
  if (!head && from !== "HEAD") throw new Error(`The repository ${root} has no commit ${from}.`);
  if (!head) throw new Error(`The repository ${root} has no commit yet. Make a first commit.`);
  if (prefix && (await isIgnored(git, repository))) {
    throw new Error(`The repository ${root} ignores ${prefix}, so no work in that folder could be saved.`);
  }
  return { path: join(await firstOutside(repository, candidates), runId), root, commonDir, prefix, head };
}

/** Git calls a damaged repository "not a repository", and a missing git cannot tell. Only the disk is believed on that. */
async function confirm(
  cwd: string,
  found: PromiseSettledResult<Repository | null>,
): Promise<Repository | null> {
  if (found.status === "fulfilled" && found.value) return found.value;
  const failure: unknown = found.status === "rejected" ? found.reason : undefined;
  if (failure && !(failure instanceof GitError && failure.code === "GIT_MISSING")) throw failure;
  const dotGit = await findDotGit(cwd);
  if (!dotGit) return null;
  throw (
    failure ??
    new Error(`${dotGit} exists, but git does not accept it as the repository of ${cwd}. Repair it.`)
  );
}

/** Finds a damaged repository too, which `findCheckout` passes over as git does. */
async function findDotGit(dir: string): Promise<string | undefined> {
  for (const folder of searchedFolders(dir)) {
    const dotGit = join(folder, ".git");
    const stats = await unlessMissing(lstat(dotGit));
    if (stats && (!stats.isDirectory() || (await readdir(dotGit)).includes("objects"))) return dotGit;
  }
  return undefined;
}

async function isIgnored(git: SpawnGitRunner, { root, prefix }: Repository): Promise<boolean> {
  // With its last slash, the folder would also match a rule for what is in it, such as `*`.
  const args = ["check-ignore", "--quiet", "--", `./${prefix.slice(0, -1)}`];
  return (await git.run(args, { cwd: root, allowExitCodes: [1] })).exitCode === 0;
}

async function firstOutside({ root, commonDir }: Repository, candidates: string[]): Promise<string> {
  const checkouts = [root, basename(commonDir) === ".git" ? dirname(commonDir) : commonDir];
  for (const candidate of candidates) {
    const dir = await realPath(candidate);
    if (!checkouts.some((checkout) => isInside(checkout, dir))) return dir;
  }
  throw new Error(
    `${candidates.at(-1)} is inside the checkout ${root}. Set worktreeDir or XDG_STATE_HOME to a folder outside it.`,
  );
}
