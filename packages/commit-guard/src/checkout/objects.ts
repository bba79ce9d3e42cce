import { createHash } from "node:crypto";
import { GitError, type GitObject, readRawDiff, type TreeChange } from "@handrail/git-runner";
import type { Config } from "@handrail/worktree-merge";
import { askGit, type Checkout } from "./checkout.js";

/** The id that git gives to this content, in the object format of the id `like`. */
export function objectId(content: Buffer, like = "", type = "blob"): string {
  const hash = createHash(like.length === 64 ? "sha256" : "sha1");
  return hash.update(`${type} ${content.length}\0`).update(content).digest("hex");
}

/** An id that has the length of the repository's. */
export function zeroId(config: Config): string {
  return "0".repeat(config.get("extensions.objectformat") === "sha256" ? 64 : 40);
}

/** Whether two entries, either of which may be missing, have the same content and mode. */
export function sameObject(a: GitObject | null | undefined, b: GitObject | null | undefined): boolean {
  return a?.id === b?.id && a?.mode === b?.mode;
}

/** The tree with no files. Git knows it without its being stored. */
export function emptyTree(like: string): string {
  return objectId(Buffer.alloc(0), like, "tree");
}

/** The commit that a revision names, or null if there is none. */
export async function resolveCommit(checkout: Checkout, revision: string): Promise<string | null> {
  const args = ["rev-parse", "-q", "--verify", "--end-of-options", `${revision}^{commit}`];
  return (await askGit(checkout, args, { allowExitCodes: [1, 128] })) || null;
}

/** What differs between two commits in `paths`. Null stands for the time before the first commit. */
export async function compareCommits(
  { git }: Checkout,
  [from, to]: readonly [string | null, string | null],
  paths: readonly string[],
): Promise<Map<string, TreeChange>> {
  if (from === to || paths.length === 0) return new Map();
  const empty = emptyTree(from ?? to ?? "");
  try {
    const changes = await readRawDiff(git, ["diff-tree", from ?? empty, to ?? empty], { paths });
    return new Map(changes.map((change) => [change.path, change]));
  } catch (error) {
    // A commit that was rewritten since may have been pruned.
    if (error instanceof GitError && /bad object|unable to read/.test(error.stderr)) return new Map();
    throw error;
  }
}
