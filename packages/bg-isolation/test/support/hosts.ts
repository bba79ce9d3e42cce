import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { onCleanUp, type Repo, tmpWorkspace } from "@handrail/testkit";
import {
  BackgroundRuns,
  type BackgroundRunsOptions,
  type RunContext,
  type RunResult,
  type StartOptions,
} from "../../src/index.js";

/** Runs the task as a shell command, and gives its output as the summary. */
export function shell({ task, cwd }: RunContext): string {
  return execFileSync("sh", ["-ec", task], { cwd, encoding: "utf8", stdio: "pipe", timeout: 100_000 });
}

/** Runs the task as {@link shell} does, and then keeps going until it is stopped. */
export async function shellThenHang(context: RunContext): Promise<void> {
  shell(context);
  if (!context.signal.aborted) await once(context.signal, "abort");
}

/** A host with a state directory of its own, whose tasks are shell commands. */
export function hostIn(cwd: string, options: Partial<BackgroundRunsOptions> = {}): BackgroundRuns {
  const runs = new BackgroundRuns({ cwd, stateDir: tmpWorkspace("state"), execute: shell, ...options });
  onCleanUp(() => runs.close());
  return runs;
}

/** Starts a run, and gives its id. */
export async function started(
  runs: BackgroundRuns,
  task: string,
  options: Partial<StartOptions> = {},
): Promise<string> {
  const result = await runs.start({ task, ...options });
  if (result.status === "failed") throw new Error(result.error);
  return result.runId;
}

/** Starts a run, and waits for its end. */
export async function finished(
  runs: BackgroundRuns,
  task: string,
  options: Partial<StartOptions> = {},
): Promise<RunResult> {
  return (await runs.wait(await started(runs, task, options))) as RunResult;
}

/** The refs, worktrees and locks in a repository beyond a new one's. */
export function leftovers(repo: Repo): string[] {
  const refs = repo.git("for-each-ref", "--format=%(refname)").split("\n");
  const files = repo.sh("find .git -name '*.lock' -o -path '.git/worktrees/*' -prune").split("\n");
  return [...refs, ...files].filter((name) => name !== "" && name !== "refs/heads/main");
}

/** The change from HEAD to a branch, as `git diff --name-status` lines. */
export function changedOn(repo: Repo, branch: string | undefined): string[] {
  return repo
    .git("diff", "--name-status", "--no-renames", "HEAD", `${branch}`)
    .trim()
    .replaceAll("\t", " ")
    .split("\n");
}
