import { resolve } from "node:path";
import type { CallOptions } from "../call.js";
import { GitError } from "../git-error.js";
import type { RunGit } from "../plumbing/git.js";

/** Where a checkout keeps its parts. The three folders are absolute, with symlinks resolved. */
export interface Repository {
  /** The top of the checkout. */
  root: string;
  /** Holds this checkout's HEAD and index. */
  gitDir: string;
  /** Holds the objects and branches. It differs from `gitDir` in a linked worktree. */
  commonDir: string;
  /** The way from `root` to the runner's folder, such as `"src/app/"`. At the top it is `""`. */
  prefix: string;
}

const QUESTIONS = ["--show-toplevel", "--absolute-git-dir", "--git-common-dir", "--show-prefix"];

/** Finds the checkout around the runner's folder. A bare repository and the inside of `.git` are none. */
export async function readRepository(git: RunGit, options: CallOptions): Promise<Repository | null> {
  const ask = async (...questions: string[]): Promise<string> =>
    (await git(["rev-parse", ...questions], options)).toString().slice(0, -1);
  try {
    let answers = (await ask(...QUESTIONS)).split("\n");
    // rev-parse has no -z, so a newline in a folder's name leaves only separate questions.
    if (answers.length !== QUESTIONS.length) answers = await Promise.all(QUESTIONS.map((each) => ask(each)));
    const [root = "", gitDir = "", commonDir = "", prefix = ""] = answers;
    return {
      root: resolve(root),
      gitDir: resolve(gitDir),
      commonDir: resolve(root, prefix, commonDir),
      prefix,
    };
  } catch (error) {
    if (error instanceof GitError && error.code === "NOT_A_REPOSITORY") return null;
    throw error;
  }
}
