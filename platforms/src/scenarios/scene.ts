import assert from "node:assert/strict";
import { mkdtempSync, realpathSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { GitCommitGuard } from "@handrail/commit-guard";
import { runProcess } from "@handrail/process-tree";
import { type Files, onCleanUp, Repo, TEMP_ROOT } from "@handrail/testkit";

/** Things that must hold, by name. Each throws if it does not. */
export type Scenarios = Record<string, () => Promise<void>>;

/** The machine's own Node. */
export const NODE: string = process.execPath;
/** The address from which a script can import the packages. */
export const PACKAGES: string = new URL("packages.mjs", import.meta.url).href;
/** The two apps, as they are staged beside the scenarios. */
export const HANDRAIL: string = fileURLToPath(new URL("apps/cli/bin/handrail.js", import.meta.url));
export const AGENT: string = fileURLToPath(
  new URL("apps/minimal-agent/bin/minimal-agent.js", import.meta.url),
);

/** An empty folder on the disk under test, with a space and an accent in its name. */
export function folder(): string {
  const dir = realpathSync.native(mkdtempSync(join(process.env.PLATFORM_DISK ?? TEMP_ROOT, "My Prój ")));
  onCleanUp(() => rm(dir, { recursive: true, force: true, maxRetries: 10 }));
  return dir;
}

/** A repository on that disk whose first commit holds `files`. */
export function checkout(files: Files = { "README.md": "hi\n", "src/a.txt": "1\n2\n3\n4\n5\n" }): Repo {
  const repo = new Repo(folder());
  repo.git("init", "-q");
  repo.commit("Initial commit", files);
  return repo;
}

/** An agent's guard for a repository. */
export function guardOf(repo: Repo): GitCommitGuard {
  return new GitCommitGuard(repo.dir, { id: "agent" });
}

/** The paths in a repository's last commit. */
export function committedPaths(repo: Repo): string[] {
  return repo.git("ls-tree", "-r", "-z", "--name-only", "HEAD").split("\0").slice(0, -1);
}

/** Asserts a result's status, and shows all of the result if that is another. */
export function assertStatus<R extends { status: string }, S extends R["status"]>(
  result: R,
  status: S,
): asserts result is R & { status: S } {
  assert.equal(result.status, status, JSON.stringify(result));
}

/** Runs Node with these arguments, asserts its exit code, and returns what it printed. */
export async function node(
  args: string[],
  {
    exitCode = 0,
    ...options
  }: { cwd?: string; input?: string; env?: NodeJS.ProcessEnv; exitCode?: number } = {},
): Promise<string> {
  const result = await runProcess(NODE, args, { ...options, leftovers: "keep", timeoutMs: 300_000 });
  assert.equal(result.exitCode, exitCode, `${args.join(" ")}\n${result.stdout}${result.stderr}`);
  return result.stdout;
}
