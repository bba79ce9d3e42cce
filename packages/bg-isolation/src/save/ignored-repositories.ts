import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { findCheckout, tolerate } from "@handrail/basics";
import { GitError } from "@handrail/git-runner";
import type { Worktree } from "../journal/events.js";
import { UNREADABLE } from "../worktree/carry.js";
import { Git } from "../worktree/git.js";

/** How a reflog words the making of a commit. A clone that a build tool fetched has no such entry. */
const MADE_A_COMMIT = /^(commit|am|cherry-pick|revert|rebase)\b|: Merge made by/;

/**
 * The repositories with a run's work in the `ignored` paths of its worktree, where `git status` does not look. Claude
 * Code, for one, makes worktrees of its own in `.claude/worktrees`.
 */
export async function ignoredRepositoriesWithWork(worktree: Worktree, ignored: string[]): Promise<string[]> {
  const found: string[] = [];
  const folders = ignored.filter((path) => path.endsWith("/"));
  for (const folder of folders) {
    if (/(^|\/)node_modules\//.test(folder)) continue;
    const top = join(worktree.path, folder);
    for (const entry of (await tolerate(readdir(top, { withFileTypes: true }), ...UNREADABLE)) ?? []) {
      if (entry.name !== ".git") {
        if (entry.isDirectory()) folders.push(`${folder}${entry.name}/`);
      } else if (await hasWork(top, worktree)) found.push(folder.slice(0, -1));
    }
  }
  return found;
}

async function hasWork(top: string, { path, commonDir }: Worktree): Promise<boolean> {
  const checkout = await findCheckout(top);
  // Some caches hold an empty `.git` that only marks the end of a search.
  if (!checkout || checkout.root === path) return false;
  const git = new Git(top);
  try {
    const moves = await git.lines([
      "log",
      "--walk-reflogs",
      "--format=%gs",
      "--ignore-missing",
      "HEAD",
      "--",
    ]);
    if (moves.some((move) => MADE_A_COMMIT.test(move))) return true;
    // Edits count in a worktree of the project. In any other repository they are ignored files like the rest.
    return checkout.commonDir === commonDir && (await git.status()).entries.length > 0;
  } catch (error) {
    if (error instanceof GitError) return checkout.commonDir === commonDir;
    throw error;
  }
}
