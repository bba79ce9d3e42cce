import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Repo, tmpWorkspace } from "@handrail/testkit";
import { scaled } from "./measure.js";

export interface LargeRepo {
  repo: Repo;
  /** A subdirectory with 100 tracked files, `file-0.txt` to `file-99.txt`. */
  workspace: string;
  /** How many files are tracked outside the workspace. As many again are untracked. */
  tracked: number;
}

const FILES_PER_FOLDER = 100;

/** Fills `dir` with `count` files, a hundred to a folder. They are empty, which spares the disk and not git. */
export function fill(dir: string, count: number): void {
  for (let index = 0; index < count; index++) {
    const number = Math.floor(index / FILES_PER_FOLDER);
    const folder = join(dir, `group-${number % 32}`, `folder-${number}`);
    if (index % FILES_PER_FOLDER === 0) mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `file-${index}.txt`), "");
  }
}

/**
 * A repository of 100,000 tracked and 100,000 untracked files, times `scale`. The first suite to ask builds it in
 * `BENCH_SHARED_DIR`, where the others find it: leave it clean.
 */
export function largeRepo(scale: number): LargeRepo {
  const repo = new Repo(process.env.BENCH_SHARED_DIR ?? tmpWorkspace("large"));
  const tracked = scaled(100_000, scale);
  if (!repo.exists(".git")) build(repo, tracked);
  return { repo, workspace: repo.path("workspace"), tracked };
}

function build(repo: Repo, tracked: number): void {
  repo.git("init", "-q");
  for (let index = 0; index < 100; index++) {
    repo.write({ [`workspace/file-${index}.txt`]: `a line of file ${index}\n`.repeat(50) });
  }
  fill(repo.path("tracked"), tracked);
  repo.commit("Initial commit");
  fill(repo.path("untracked"), tracked);
  // Files written in the index's own second are hashed again on every status until it is written anew.
  repo.git("status", "--porcelain", "-uno");
}
