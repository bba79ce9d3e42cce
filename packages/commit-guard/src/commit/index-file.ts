import { copyFile, stat, utimes } from "node:fs/promises";
import { join } from "node:path";
import { encodePath, type GitObject } from "@handrail/git-runner";
import { askGit, type Checkout, runGit } from "../checkout/checkout.js";
import { ifPresent, inspect } from "../checkout/files.js";
import { emptyTree, readChanges, type TreeChange } from "../checkout/objects.js";

/** One path's new entry in an index. Null removes it. */
export interface Entry {
  path: string;
  to: GitObject | null;
}

/** The input of `update-index --index-info`, with removals first, since those make room. `idLength` is the repository's. */
export function indexRecords(entries: Entry[], idLength: number): Buffer[] {
  return entries
    .toSorted((a, b) => Number(a.to !== null) - Number(b.to !== null))
    .map(({ path, to }) => encodePath(`${to?.mode ?? 0} ${to?.id ?? "0".repeat(idLength)}\t${path}\0`));
}

/** Changes whenever git writes the real index. */
export async function indexStamp({ gitDir }: Checkout): Promise<string> {
  const stats = await inspect(join(gitDir, "index"));
  return `${stats?.ino}:${stats?.size}:${stats?.ctimeNs}`;
}

/** An index of our own, from which a commit is made. */
export class PrivateIndex {
  /** What makes git, and a hook, use this index. */
  readonly env: NodeJS.ProcessEnv;

  constructor(
    private readonly checkout: Checkout,
    private readonly file: string,
    private readonly idLength: number,
  ) {
    this.env = { GIT_INDEX_FILE: file };
  }

  /** Copies the real index, whose stat data and cached trees spare git most of its work, and returns what is staged in it. */
  async copyReal(head: string | null): Promise<Map<string, TreeChange>> {
    const real = join(this.checkout.gitDir, "index");
    const stats = await ifPresent(stat(real));
    if (!stats) return this.compareWith(head);
    await copyFile(real, this.file);
    // Git distrusts entries as new as the index itself. A younger copy would hide an edit of that same second.
    const seconds = Math.floor(stats.mtimeMs / 1000);
    await utimes(this.file, seconds, seconds);
    return this.compareWith(head);
  }

  /** How the index differs from a tree or commit. */
  compareWith(tree: string | null): Promise<Map<string, TreeChange>> {
    const base = tree ?? emptyTree("0".repeat(this.idLength));
    return readChanges(this.checkout, ["diff-index", "--cached", base], { env: this.env });
  }

  /** Stages entries by their ids, and returns the tree that the index then holds. */
  async stage(entries: Entry[]): Promise<string> {
    const { checkout, env } = this;
    const input = Buffer.concat(indexRecords(entries, this.idLength));
    if (entries.length > 0) await runGit(checkout, ["update-index", "-z", "--index-info"], { input, env });
    return askGit(checkout, ["write-tree"], { env });
  }
}
