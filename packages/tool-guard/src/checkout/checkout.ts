import { relative, resolve, sep } from "node:path";
import type { CheckoutFolders } from "@handrail/basics";
import { decodePath, encodePath, GitError, SpawnGitRunner } from "@handrail/git-runner";
import type { CallOptions } from "../types.js";

/** A file that differs from HEAD. Its path is absolute. */
export interface DirtyFile {
  path: string;
  staged: boolean;
  /** Also true of an untracked file. */
  unstaged: boolean;
  untracked: boolean;
}

/** People flag a few files by hand. `core.ignoreStat` flags them all, and those are not worth a look each. */
const MAX_HIDDEN = 50;

/** What git says about one checkout. It only reads, and asks each question once. */
export class Checkout implements CheckoutFolders {
  readonly root: string;
  readonly gitDir: string;
  readonly commonDir: string;
  readonly #options: CallOptions;
  readonly #answers = new Map<string, Promise<string[]>>();

  constructor({ root, gitDir, commonDir }: CheckoutFolders, options: CallOptions) {
    this.root = root;
    this.gitDir = gitDir;
    this.commonDir = commonDir;
    this.#options = options;
  }

  /** The dirty files that pathspecs match. A submodule counts only if its commit has changed. */
  async dirty(folder = this.root, pathspecs: readonly string[] = []): Promise<DirtyFile[]> {
    const args = ["status", "--porcelain", "-z", "--no-renames", "-uall", "--ignore-submodules=dirty"];
    return (await this.#match(args, folder, pathspecs)).map((line) => ({
      path: resolve(this.root, line.slice(3)),
      staged: !" ?".includes(line.charAt(0)),
      unstaged: line.charAt(1) !== " ",
      untracked: line.startsWith("?"),
    }));
  }

  /** Whether pathspecs match a tracked file. */
  async tracks(folder: string, pathspecs: readonly string[]): Promise<boolean> {
    return (await this.#match(["ls-files", "-z"], folder, pathspecs)).length > 0;
  }

  /** The changed files that `assume-unchanged` hides from `git status`, but not from a reset. */
  async hidden(folder: string, pathspecs: readonly string[]): Promise<DirtyFile[]> {
    const lines = await this.#match(["ls-files", "-z", "-v", "--stage", "--full-name"], folder, pathspecs);
    const flagged = lines.filter((line) => line.startsWith("h 100")).slice(0, MAX_HIDDEN);
    const changed: DirtyFile[] = [];
    for (const line of flagged) {
      const [id, name] = [line.split(" ")[2], line.slice(line.indexOf("\t") + 1)];
      // It fails for a missing file, whose return loses nothing.
      const [now = id] = await this.#ask(["hash-object", "--", name], this.root, [128]);
      if (now?.trim() !== id)
        changed.push({ path: resolve(this.root, name), staged: false, unstaged: true, untracked: false });
    }
    return changed;
  }

  /** The untracked files under some ignore rules. A folder with no tracked file stands for all that is in it. */
  async untracked(
    folder: string,
    pathspecs: readonly string[],
    rules: readonly string[],
  ): Promise<{ path: string; isFolder: boolean }[]> {
    const args = [
      "ls-files",
      "-z",
      "--full-name",
      "--others",
      "--directory",
      "--no-empty-directory",
      ...rules,
    ];
    const names = await this.#match(args, folder, pathspecs);
    return names.map((name) => ({ path: resolve(this.root, name), isFolder: name.endsWith("/") }));
  }

  /** The ignored files and folders that pathspecs match. */
  async ignored(folder: string, pathspecs: readonly string[]): Promise<string[]> {
    const args = ["status", "--porcelain", "-z", "--no-renames", "-uall", "--ignored=matching"];
    const lines = await this.#match(args, folder, pathspecs);
    return lines.filter((line) => line.startsWith("!")).map((line) => resolve(this.root, line.slice(3)));
  }

  /** Those of the files that a revision has too. */
  async heldBy<File extends { path: string }>(revision: string, files: readonly File[]): Promise<File[]> {
    const names = files.map(({ path }) => relative(this.root, path).replaceAll(sep, "/"));
    if (names.length === 0) return [];
    // A line break in a name would make two questions of one.
    const input = encodePath(names.map((name) => `${revision}:${name.replaceAll("\n", "?")}\n`).join(""));
    const { stdout } = await new SpawnGitRunner(this.root).run(["cat-file", "--batch-check"], {
      ...this.#options,
      input,
    });
    const answers = stdout.split("\n");
    return files.filter((_, index) => !answers[index]?.endsWith(" missing"));
  }

  /** The files that an entry of the stash changes or adds. */
  async filesOfStash(sha: string): Promise<string[]> {
    const changed = await this.#ask(["diff-tree", "-r", "-z", "--name-only", `${sha}^1`, sha]);
    // Only an entry with untracked files has a third parent.
    const added = await this.#ask(["ls-tree", "-r", "-z", "--name-only", `${sha}^3`], this.root, [128]);
    return [...changed, ...added].map((name) => resolve(this.root, name));
  }

  /** The commits since a revision, the latest first. None if it is no revision. */
  async commitsSince(revision: string): Promise<string[]> {
    const [list = ""] = await this.#ask(
      ["rev-list", "--end-of-options", `${revision}..HEAD`, "--"],
      this.root,
      [128],
    );
    return list.split("\n").filter(Boolean);
  }

  /** Whether a branch, HEAD or the stash has a commit that no remote has. */
  async hasUnpushedCommits(): Promise<boolean> {
    return (
      (await this.#ask(["rev-list", "-1", "--exclude=refs/tags/*", "--all", "--not", "--remotes", "--tags"]))
        .length > 0
    );
  }

  /** Pathspecs that git rejects here may still mean something to the command, so they then stand for everything. */
  async #match(args: string[], folder: string, pathspecs: readonly string[]): Promise<string[]> {
    if (pathspecs.length === 0) return this.#ask(args);
    return this.#ask([...args, "--", ...pathspecs], folder).catch((error: unknown) => {
      if (error instanceof GitError && error.code === "FAILED") return this.#ask(args);
      throw error;
    });
  }

  #ask(args: string[], folder = this.root, allowExitCodes: number[] = []): Promise<string[]> {
    const question = JSON.stringify([folder, args]);
    const options = { ...this.#options, allowExitCodes, encoding: "buffer" as const };
    const answer =
      this.#answers.get(question) ??
      new SpawnGitRunner(folder)
        .run(["--no-optional-locks", ...args], options)
        .then(({ stdout }) => decodePath(stdout).split("\0").filter(Boolean));
    this.#answers.set(question, answer);
    return answer;
  }
}
