import { checkCommand, wouldCommit } from "@handrail/checkout-guard";
import type { GitCommitGuard } from "@handrail/commit-guard";
import { SpawnGitRunner } from "@handrail/git-runner";

/** What a command is checked against. */
export interface CommandRules {
  cwd: string;
  protectedRoots: readonly string[];
  guard: GitCommitGuard;
}

const COMMIT_REFUSAL =
  "The person has uncommitted work in this checkout, which `git commit` could take along. Nothing was run. Use the git_commit tool: it commits only your changes and needs no `git add`.";

/** Why `command` must not run, if it must not. No approval lifts this. */
export async function findRefusal(
  command: string,
  { cwd, protectedRoots, guard }: CommandRules,
  signal?: AbortSignal,
): Promise<string | undefined> {
  const git = new SpawnGitRunner(cwd);
  const context = { cwd, git, signal };
  const verdict = await checkCommand(command, { ...context, protectedRoots });
  if (verdict.blocked) return verdict.message;
  if (!(await guard.inRepository()) || !(await wouldCommit(command, { ...context, checkout: cwd })))
    return undefined;
  const dirty =
    (await guard.personsWork({ signal })).length > 0 || (await hasWorkBeyondWorkspace(git, signal));
  return dirty ? COMMIT_REFUSAL : undefined;
}

/** `git commit` and `git add -A` reach the whole checkout, and the guard knows only the workspace. */
async function hasWorkBeyondWorkspace(git: SpawnGitRunner, signal?: AbortSignal): Promise<boolean> {
  if (!(await git.repo())?.prefix) return false;
  const args = ["status", "--porcelain", "--untracked-files=normal", "--", ":(top)", ":(exclude)."];
  // A checkout that is too large to look through in this time is not known to be clean.
  return git.run(args, { signal, timeoutMs: 5000 }).then(
    ({ stdout }) => stdout !== "",
    () => true,
  );
}
