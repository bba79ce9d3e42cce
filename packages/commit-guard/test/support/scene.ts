import { chmodSync } from "node:fs";
import { type Files, type Repo, tmpRepo } from "@handrail/testkit";
import { expect } from "vitest";
import { type CommitOptions, GitCommitGuard, type GuardOptions } from "../../src/index.js";

/** A repository with a guard on it. Whatever a test does to `repo` directly is the person's doing. */
export interface Scene {
  repo: Repo;
  guard: GitCommitGuard;
  /** One step of the agent's: a shell command, or files written without naming them to the guard. */
  agent(work: string | Files): Promise<void>;
  /** One step of a file tool, which names its paths. */
  tool(files: Files): Promise<void>;
  /** Commits, expects that to succeed, and returns the committed paths. */
  commit(options?: CommitOptions): Promise<string[]>;
  inHead(path: string): string;
  inIndex(path: string): string;
  hook(name: string, script: string): void;
}

export function scene(files?: Files, options?: GuardOptions): Scene {
  return sceneIn(tmpRepo(files), options);
}

export function sceneIn(repo: Repo, options?: GuardOptions): Scene {
  const guard = new GitCommitGuard(repo.dir, { id: "agent", ...options });
  return {
    repo,
    guard,
    agent: (work) => guard.track(() => void (typeof work === "string" ? repo.sh(work) : repo.write(work))),
    tool: (files) => guard.track(() => repo.write(files), { paths: Object.keys(files) }),
    async commit(commitOptions) {
      const result = await guard.commit("The agent's work", commitOptions);
      expect(result).toEqual(expect.objectContaining({ status: "committed", sha: repo.head() }));
      return result.status === "committed" ? result.paths : [];
    },
    inHead: (path) => repo.git("show", `HEAD:${path}`),
    inIndex: (path) => repo.git("show", `:0:${path}`),
    hook(name, script) {
      repo.write({ [`.git/hooks/${name}`]: `#!/bin/sh\n${script}\n` });
      chmodSync(repo.path(".git/hooks", name), 0o755);
    },
  };
}

/** A file with a line for each word. */
export function lines(words: string): string {
  return `${words.replaceAll(" ", "\n")}\n`;
}
