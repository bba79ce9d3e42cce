import { lstat } from "node:fs/promises";
import { encodePath, GitError } from "@handrail/git-runner";
import { locate } from "./carry.js";
import { Git } from "./git.js";

/** Those of the paths that a checkout ignores. One that ends in "/" is asked about as a folder. */
export async function ignoredIn(root: string, paths: readonly string[]): Promise<Set<string>> {
  if (paths.length === 0) return new Set();
  const asked = await Promise.all(paths.map(async (path) => `./${await upToLink(root, path)}`));
  const input = encodePath(`${asked.join("\0")}\0`);
  const answer = new Git(root).paths(["check-ignore", "-z", "--stdin"], { input, allowExitCodes: [1] });
  // Git gives up on a path in a submodule, or in a checkout that is gone. Not ignored is the answer that loses nothing.
  const ignored = new Set(
    await answer.catch((error) => (error instanceof GitError ? [] : Promise.reject(error))),
  );
  return new Set(paths.filter((_, index) => ignored.has(asked[index] ?? "")));
}

/** Git refuses to look behind a link, and what is behind one is ignored if the link is. */
async function upToLink(root: string, path: string): Promise<string> {
  for (const { index } of path.matchAll(/\//g)) {
    const stats = await lstat(locate(root, path.slice(0, index))).catch(() => undefined);
    if (stats?.isSymbolicLink()) return path.slice(0, index);
  }
  return path;
}
