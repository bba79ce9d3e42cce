import { chmod, lstat, readdir, rm, rmdir, unlink } from "node:fs/promises";
import { dirname, join } from "node:path";
import { exists, unlessMissing } from "@handrail/basics";
import type { Outcome, Worktree } from "../journal/events.js";
import type { Journal } from "../journal/journal.js";
import type { IsolatedRun } from "../journal/run.js";
import { adminDir, withWorktreeList } from "./git.js";

/**
 * Removes the worktree and git's entry for it. It runs no git, so a scan can finish it after a crash, and it never
 * prunes, which would also drop the person's worktrees on disks that are not mounted.
 */
export async function removeFolder(journal: Journal, run: IsolatedRun, outcome?: Outcome): Promise<void> {
  const { runId, worktree } = run;
  // A folder that is half gone must never be taken for the run's work. One that holds none may go even on a full disk.
  await journal.append({ type: "removing", runId, outcome }).catch((error: unknown) => {
    if (run.folder === "used") throw error;
  });
  await removeTree(worktree.path);
  if (await exists(worktree.commonDir)) await withWorktreeList(worktree, () => unregister(worktree));
  await journal.append({ type: "removed", runId });
}

async function unregister(worktree: Worktree): Promise<void> {
  const admin = adminDir(worktree);
  // Git passes over an entry without this file, so no reader meets the rest half removed.
  await unlessMissing(unlink(join(admin, "gitdir")));
  await removeTree(admin);
  // It refuses while other worktrees exist, which is the test.
  await rmdir(dirname(admin)).catch(() => {});
}

async function removeTree(path: string): Promise<void> {
  const remove = (): Promise<unknown> =>
    unlessMissing(rm(path, { recursive: true, force: true, maxRetries: 3 }));
  // Some tools, such as Go's, make their folders read-only.
  await remove().catch(() => makeWritable(Buffer.from(path)).then(remove));
}

async function makeWritable(path: Buffer): Promise<void> {
  if (!(await unlessMissing(lstat(path)))?.isDirectory()) return;
  await unlessMissing(chmod(path, 0o700));
  for (const name of (await unlessMissing(readdir(path, "buffer"))) ?? []) {
    await makeWritable(Buffer.concat([path, Buffer.from("/"), name]));
  }
}

/** Removes the locks that a git of the run's left when it was killed. Only for a run that has stopped. */
export async function clearGitLocks(worktree: Worktree): Promise<void> {
  for (const name of ["index.lock", "HEAD.lock"]) await unlessMissing(unlink(join(adminDir(worktree), name)));
}
