import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { cleanEnv } from "./environment.js";
import { type Files, tmpWorkspace, writeFiles } from "./workspace.js";

/** A real repository, handled as a person would: with plain git and plain file writes. */
export class Repo {
  constructor(readonly dir: string) {}

  /** The absolute path of a file in the checkout. */
  path(...parts: string[]): string {
    return join(this.dir, ...parts);
  }

  /** Runs git and returns its output untrimmed. Throws, with git's message, if it fails. */
  git(...args: string[]): string {
    return this.#run("git", args);
  }

  /** Runs a shell command in the checkout and returns its output. */
  sh(command: string): string {
    return this.#run("sh", ["-c", command]);
  }

  write(files: Files): void {
    writeFiles(this.dir, files);
  }

  read(path: string): string {
    return readFileSync(this.path(path), "utf8");
  }

  exists(path: string): boolean {
    return existsSync(this.path(path));
  }

  /** Writes `files`, commits everything in the checkout, and returns the commit's id. */
  commit(message: string, files: Files = {}): string {
    commitAll(this, message, files);
    return this.head();
  }

  head(): string {
    return this.git("rev-parse", "HEAD").trim();
  }

  /** The entries of `git status --short`, such as `" M a.txt"`, unquoted and without touching the index. */
  status(): string[] {
    const entries = this.git("--no-optional-locks", "status", "--porcelain", "-z", "-uall", "--no-renames");
    return entries.split("\0").filter(Boolean);
  }

  #run(file: string, args: string[]): string {
    return execFileSync(file, args, {
      cwd: this.dir,
      env: cleanEnv(),
      encoding: "utf8",
      stdio: ["ignore", "pipe", "pipe"],
      maxBuffer: 2 ** 28,
      timeout: 600_000,
      killSignal: "SIGKILL",
    });
  }
}

/** Makes a repository on `main` whose first commit holds `files`. Without `files` it has no commit yet. */
export function tmpRepo(files?: Files): Repo {
  const repo = new Repo(tmpWorkspace("repo"));
  // git's own template would add a dozen sample hooks, for the suite to copy and remove thousands of times.
  repo.git("init", "-q", "--template=");
  mkdirSync(repo.path(".git/hooks"));
  repo.write({ ".git/info/exclude": "" });
  if (files) commitAll(repo, "Initial commit", files);
  return repo;
}

function commitAll(repo: Repo, message: string, files: Files): void {
  repo.write(files);
  repo.git("add", "-A");
  repo.git("commit", "-q", "--allow-empty", "-m", message);
}
