import { readdir, readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { type CheckoutFolders, unlessMissing } from "@handrail/basics";
import { acquireLock, type Lock, lockHolder, writeFileAtomic } from "@handrail/durable-file";
import type { Checkout, Parent } from "../journal/events.js";
import type { IsolatedRun } from "../journal/run.js";
import { adminDir } from "./git.js";

/** What a run's worktree tells the runs that are started in it, whose journal may be another. */
export interface ParentWorktree {
  parent: Parent;
  gitDir: string;
  /** The person's checkout. */
  checkout: Checkout;
  /** The person's HEAD, if the worktree's own leads to their uncommitted edits and so must be on no branch. */
  head?: string;
}

const MARK = "handrail-run.json";
const CHILDREN = "handrail-children";

/** Marks a prepared worktree as this run's. */
export function markAsRunsWorktree(run: IsolatedRun, stateDir: string): Promise<void> {
  const { runId, worktree, baseline, checkout = { root: worktree.root } } = run;
  const parent = { runId, stateDir, path: worktree.path, cwd: run.parent?.cwd ?? run.cwd };
  const head = baseline?.commit === worktree.head ? undefined : worktree.head;
  const text = JSON.stringify({ version: 1, parent, checkout, head });
  return writeFileAtomic(join(adminDir(worktree), MARK), text, { sync: false });
}

/** The mark of the run whose worktree this checkout is, if it is one. */
export async function findParentWorktree({
  root,
  gitDir,
  commonDir,
}: CheckoutFolders): Promise<ParentWorktree | undefined> {
  const text = gitDir === commonDir ? undefined : await unlessMissing(readFile(join(gitDir, MARK), "utf8"));
  const inside = text ? ({ ...JSON.parse(text), gitDir } as ParentWorktree) : undefined;
  return inside?.parent.path === root ? inside : undefined;
}

/** Keeps the parent's folder until the lock is released or this process ends. */
export function holdParentWorktree({ gitDir }: ParentWorktree, runId: string): Promise<Lock> {
  return acquireLock(join(gitDir, CHILDREN, runId));
}

/** The runs that were started in this run's worktree and are still going. */
export async function liveChildren({ worktree }: IsolatedRun): Promise<{ runId: string; pid?: number }[]> {
  const folder = join(adminDir(worktree), CHILDREN);
  const children = [];
  for (const name of (await unlessMissing(readdir(folder))) ?? []) {
    const runId = basename(name, ".lock");
    const holder = await lockHolder(join(folder, runId));
    if (holder) children.push({ runId, pid: holder.owner?.pid });
  }
  return children;
}
