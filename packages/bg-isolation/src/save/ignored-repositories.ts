import type { Dirent } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { exists, findCheckout, tolerate } from "@handrail/basics";
import { GitError } from "@handrail/git-runner";
import type { Worktree } from "../journal/events.js";
import { listSubmodules } from "../submodules/list.js";
import { UNREADABLE } from "../worktree/carry.js";
import { Git, inWorktree } from "../worktree/git.js";

/** How a reflog words the making of a commit. A clone that a build tool fetched has no such entry. */
const MADE_A_COMMIT = /^(commit|am|cherry-pick|revert|rebase)\b|: Merge made by/;
const AT_ONCE = 32;

/**
 * The repositories with a run's work in the `ignored` paths of its worktree, where `git status` does not look. Claude
 * Code, for one, makes worktrees of its own in `.claude/worktrees`.
 */
export async function ignoredRepositoriesWithWork(worktree: Worktree, ignored: string[]): Promise<string[]> {
  const found: string[] = [];
  // A submodule has ignored folders of its own.
  const submodules = (await listSubmodules(inWorktree(worktree), worktree.path)).map(({ path }) => path);
  for await (const path of repositoriesIn(worktree.path, [
    ...ignored,
    ...submodules.map((each) => `${each}/`),
  ])) {
    if (!submodules.includes(path) && (await hasWork(worktree, path))) found.push(path);
  }
  return found;
}

/** Each folder with a `.git`, at any depth below these paths. Follows no link. */
async function* repositoriesIn(top: string, paths: string[]): AsyncGenerator<string> {
  const waiting = paths.filter((path) => path.endsWith("/"));
  const list = async (folder: string): Promise<[string, Dirent[]]> => [
    folder,
    (await tolerate(readdir(join(top, folder), { withFileTypes: true }), ...UNREADABLE)) ?? [],
  ];
  while (waiting.length > 0) {
    for (const [folder, entries] of await Promise.all(waiting.splice(-AT_ONCE).map(list))) {
      for (const entry of entries) {
        if (entry.name === ".git") yield folder.slice(0, -1);
        else if (entry.isDirectory()) waiting.push(`${folder}${entry.name}/`);
      }
    }
  }
}

async function hasWork(worktree: Worktree, path: string): Promise<boolean> {
  const top = join(worktree.path, path);
  const checkout = await findCheckout(top);
  // Some caches hold an empty `.git` that only marks the end of a search.
  if (!checkout || checkout.root === worktree.path) return false;
  const isOfProject = checkout.commonDir === worktree.commonDir;
  try {
    const made = await commitsMadeIn(top);
    // A copy of the person's `node_modules` brings their own commits along.
    const persons = await commitsMadeIn(join(worktree.root, path)).catch((): string[] => []);
    if (made.some((id) => !persons.includes(id))) return true;
    // Edits count in a worktree of the project. In any other repository they are ignored files like the rest.
    return isOfProject && (await new Git(top).status()).entries.length > 0;
  } catch (error) {
    if (error instanceof GitError) return isOfProject;
    throw error;
  }
}

/** Where git keeps no reflog, every commit counts that came from no remote. */
async function commitsMadeIn(top: string): Promise<string[]> {
  if (!(await exists(join(top, ".git")))) return [];
  const git = new Git(top);
  const moves = await git.reflog("HEAD");
  if (moves.length === 0) return git.lines(["rev-list", "--branches", "--not", "--remotes", "--"]);
  return moves.filter(({ message }) => MADE_A_COMMIT.test(message)).map(({ id }) => id);
}
