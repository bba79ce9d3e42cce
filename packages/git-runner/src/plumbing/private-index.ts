import { copyFile, stat, utimes } from "node:fs/promises";
import { unlessMissing } from "@handrail/basics";
import type { RunGit } from "./git.js";
import { type IndexEntry, indexRecords, UPDATE_INDEX } from "./index-entries.js";
import { readRawDiff, type TreeChange } from "./raw-diff.js";

/** An index in a file of the caller's, from which a tree is made without touching the checkout's own. It starts empty. */
export class PrivateIndex {
  /** What makes git, and a hook, use this index. */
  readonly env: { GIT_INDEX_FILE: string };
  readonly #git: RunGit;

  constructor(git: RunGit, file: string) {
    this.#git = git;
    this.env = { GIT_INDEX_FILE: file };
  }

  /** Starts from a copy of an index file, whose stat data and cached trees spare git most of its work. */
  copyFrom(indexFile: string): Promise<void> {
    return copyIndex(indexFile, this.env.GIT_INDEX_FILE);
  }

  /** Starts from a tree or commit. */
  async readTree(tree: string): Promise<void> {
    await this.#git(["read-tree", tree], { env: this.env });
  }

  /** Sets entries by their ids. */
  async stage(entries: readonly IndexEntry[]): Promise<void> {
    const input = Buffer.concat(await indexRecords(this.#git, entries));
    if (input.length > 0) await this.#git(UPDATE_INDEX, { input, env: this.env });
  }

  /** How the index differs from a tree or commit, which is `before`. */
  compareWith(tree: string): Promise<TreeChange[]> {
    return readRawDiff(this.#git, ["diff-index", "--cached", tree], { env: this.env });
  }

  /** Stores the index as a tree, and gives its id. A partial clone fetches no blob for it. */
  async writeTree(): Promise<string> {
    return (await this.#git(["write-tree", "--missing-ok"], { env: this.env })).toString().trim();
  }
}

/** Copies an index. A new repository has none yet, and git reads a missing one as empty. */
export async function copyIndex(index: string, copy: string): Promise<void> {
  const stats = await unlessMissing(stat(index));
  if (!stats) return;
  await copyFile(index, copy);
  // git distrusts entries as new as the index itself. A younger copy would hide an edit of that same second.
  const seconds = Math.floor(stats.mtimeMs / 1000);
  await utimes(copy, seconds, seconds);
}
