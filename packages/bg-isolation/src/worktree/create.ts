import { constants, mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { tolerate } from "@handrail/basics";
import { GitError, type StatusEntry } from "@handrail/git-runner";
import type { Worktree } from "../journal/events.js";
import type { IsolatedRun } from "../journal/run.js";
import { fillSubmodules } from "../submodules/fill.js";
import { carryIn, copyFiles, sourceOf } from "./carry.js";
import { adminDir, Git, inWorktree, withWorktreeList } from "./git.js";
import { listIncluded } from "./include.js";
import { lendKeys } from "./keys.js";
import { inheritSparseness } from "./sparse.js";

/** What went into a new worktree besides its commit. Paths start at its top. */
export interface Contents {
  carried: StatusEntry[];
  included: string[];
  /** What the checkout ignores. A folder ends in "/". */
  ignored: string[];
  /** Undefined for a resumed run, which sees what its first attempt saw. */
  unseen?: string[];
}

const ADD_TRIES = 3;

/** Makes the run's branch and worktree, with the person's edits or else the work of an earlier attempt. */
export async function createWorktree(run: IsolatedRun, signal?: AbortSignal): Promise<Contents> {
  // A resumed child has its work, and may have outlasted its parent's folder.
  const worktree = run.saved?.work ? { ...run.worktree, source: undefined } : run.worktree;
  const from = sourceOf(worktree);
  const person = new Git(from, {}, signal);
  // Both are awaited to their end, so that a clean-up never races with the checkout.
  const [status, checkout] = await Promise.allSettled([
    person.status({ ignored: true }),
    checkOut(person, from, run, signal),
  ]);
  if (checkout.status === "rejected") throw checkout.reason;
  if (status.status === "rejected") throw status.reason;

  const entries = status.value.entries.filter(({ kind }) => kind !== "ignored");
  const ignored = status.value.entries.filter(({ kind }) => kind === "ignored").map(({ path }) => path);
  const edits = run.saved?.work ? { carried: [] } : await takeEdits(run, entries, signal);
  const empty = await fillSubmodules(inWorktree(worktree, signal), { from, to: worktree.path }, signal);
  const included = await listIncluded(person, worktree, entries);
  await copyFiles(worktree, included, signal);
  await mkdir(join(worktree.path, worktree.prefix), { recursive: true });
  const unseen = "unseen" in edits ? [...new Set([...edits.unseen, ...empty])] : undefined;
  return { carried: edits.carried, included, ignored, unseen };
}

/** Points the worktree's `.git` file at the repository again, which may have moved since. */
export function linkToRepository(worktree: Worktree): Promise<void> {
  // A run may have deleted it, or put a repository of its own there.
  return tolerate(
    writeFile(join(worktree.path, ".git"), `gitdir: ${adminDir(worktree)}\n`, {
      flag: constants.O_WRONLY | constants.O_TRUNC,
    }),
    "EISDIR",
    "ENOENT",
  );
}

async function takeEdits(
  run: IsolatedRun,
  entries: StatusEntry[],
  signal?: AbortSignal,
): ReturnType<typeof carryIn> {
  return (run.request.carryUncommitted ?? true)
    ? carryIn(run.worktree, entries, signal)
    : { carried: [], unseen: [...new Set(entries.map(({ path }) => path))] };
}

/** Only registering the worktree takes a lock. Writing its files, the slow part, does not. */
async function checkOut(person: Git, from: string, run: IsolatedRun, signal?: AbortSignal): Promise<void> {
  const { worktree } = run;
  await mkdir(dirname(worktree.path), { recursive: true, mode: 0o700 });
  await withWorktreeList(worktree, () => register(person, run));
  await lendKeys(from, adminDir(worktree));
  await inheritSparseness(from, adminDir(worktree));
  const git = inWorktree(worktree, signal);
  const start = run.saved?.work ? worktree.head : (worktree.source?.head ?? worktree.head);
  if (start !== worktree.head) await git.update(["update-ref", "--no-deref", "HEAD", start]);
  await git.bytes(["read-tree", "--reset", "-u", "HEAD"]);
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
