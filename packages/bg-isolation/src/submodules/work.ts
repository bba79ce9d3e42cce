import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { exists, unlessMissing } from "@handrail/basics";
import { GitError } from "@handrail/git-runner";
import type { Worktree } from "../journal/events.js";
import { locate } from "../worktree/carry.js";
import { adminDir, Git, inWorktree } from "../worktree/git.js";
import { listSubmodules } from "./list.js";

/**
 * The submodules with work that `git status` does not show: files in one that is not checked out, and commits that
 * it was moved away from. Both would go with the folder.
 */
export async function submodulesWithWork(worktree: Worktree): Promise<string[]> {
  const recorded: string[] = [];
  const found = await inFolders(inWorktree(worktree), worktree.path, recorded);
  return [...found, ...(await inGitDirs(join(adminDir(worktree), "modules"), "", recorded))];
}

async function inFolders(git: Git, top: string, recorded: string[]): Promise<string[]> {
  const found: string[] = [];
  for (const { path, commit } of await listSubmodules(git, top)) {
    recorded.push(commit);
    const names = (await unlessMissing(readdir(locate(top, path)))) ?? [];
    if (names.length === 0) continue;
    const inner = new Git(join(top, path));
    if (!names.includes(".git") || (await hasOwnCommits(inner, [commit]))) found.push(path);
    else
      found.push(...(await inFolders(inner, join(top, path), recorded)).map((below) => `${path}/${below}`));
  }
  return found;
}

/** Git keeps here the repository of a submodule that it cloned, also after `git rm` or `git submodule deinit`. */
async function inGitDirs(folder: string, name: string, recorded: string[]): Promise<string[]> {
  const isRepository = name !== "" && (await exists(join(folder, "HEAD")));
  if (isRepository) {
    const git = new Git(folder, { GIT_DIR: folder, GIT_WORK_TREE: folder });
    if (await hasOwnCommits(git, recorded)) return [name.slice(0, -1)];
  }
  const above = isRepository ? join(folder, "modules") : folder;
  const found: string[] = [];
  for (const entry of (await unlessMissing(readdir(above))) ?? []) {
    found.push(...(await inGitDirs(join(above, entry), `${name}${entry}/`, recorded)));
  }
  return found;
}

/** Whether a repository has a commit that came from no remote. One that cannot be asked may well have. */
async function hasOwnCommits(git: Git, recorded: string[]): Promise<boolean> {
  const args = ["rev-list", "--max-count=1", "--ignore-missing", "--stdin", "HEAD", "--branches", "--reflog"];
  const input = recorded.map((commit) => `^${commit}\n`).join("");
  try {
    return (await git.text([...args, "--not", "--remotes", "--"], { input })) !== "";
  } catch (error) {
    if (error instanceof GitError) return true;
    throw error;
  }
}
