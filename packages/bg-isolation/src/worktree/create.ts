import { mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { GitError, type StatusEntry } from "@handrail/git-runner";
import type { IsolatedRun } from "../journal/state.js";
import { carryIn, copyFiles } from "./carry.js";
import { Git, inWorktree, withWorktreeList } from "./git.js";
import { listIncluded } from "./include.js";

/** What went into a new worktree besides its commit. Paths start at its top. */
export interface Contents {
  carried: StatusEntry[];
  included: string[];
  /** Undefined for a resumed run, which sees what its first attempt saw. */
  unseen?: string[];
}

const ADD_TRIES = 3;

/** Makes the run's branch and worktree, with the person's edits or else the work of an earlier attempt. */
export async function createWorktree(run: IsolatedRun, signal?: AbortSignal): Promise<Contents> {
  const { worktree } = run;
  const person = new Git(worktree.root, {}, signal);
  // Both are awaited to their end, so that a clean-up never races with the checkout.
  const [status, checkout] = await Promise.allSettled([person.status(), checkOut(person, run, signal)]);
  if (checkout.status === "rejected") throw checkout.reason;
  if (status.status === "rejected") throw status.reason;

  const { entries } = status.value;
  const edits = run.saved?.work ? { carried: [] } : await takeEdits(run, entries, signal);
  const included = await listIncluded(person, worktree, entries);
  await copyFiles(worktree, included, signal);
  await mkdir(join(worktree.path, worktree.prefix), { recursive: true });
  return { ...edits, included };
}

async function takeEdits(
  run: IsolatedRun,
  entries: StatusEntry[],
  signal?: AbortSignal,
): Promise<Omit<Contents, "included">> {
  return (run.request.carryUncommitted ?? true)
    ? carryIn(run.worktree, entries, signal)
    : { carried: [], unseen: [...new Set(entries.map(({ path }) => path))] };
}

/** Only registering the worktree takes turns. Writing its files, the slow part, does not. */
async function checkOut(person: Git, run: IsolatedRun, signal?: AbortSignal): Promise<void> {
  const { worktree } = run;
  await mkdir(dirname(worktree.path), { recursive: true, mode: 0o700 });
  await withWorktreeList(worktree, () => register(person, run));
  await inWorktree(worktree, signal).bytes(["read-tree", "--reset", "-u", "HEAD"]);
}

async function register(person: Git, run: IsolatedRun): Promise<void> {
  const { worktree, branch, saved } = run;
  // A commit's id, unlike a remote branch's name, leaves git no tracking to write to the shared config file.
  let start = ["-B", branch, worktree.path, worktree.head];
  if (saved?.work)
    start = saved.tip === saved.work ? [worktree.path, branch] : ["--detach", worktree.path, saved.work];
  for (let tries = 1; ; tries++) {
    try {
      return await person.update(["worktree", "add", "--quiet", "--no-checkout", ...start]);
    } catch (error) {
      // Other programs add worktrees too, and do not take our lock.
      const isRace = error instanceof GitError && /worktrees\/.*\/commondir/.test(error.stderr);
      if (!isRace || tries === ADD_TRIES) throw error;
      await delay(50 * tries);
    }
  }
}
