import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Call, GitResult } from "../call.js";
import { GitError } from "../git-error.js";
import { copyIndex } from "../plumbing/private-index.js";
import { splitAtVerb } from "./arguments.js";
import { spawnGit } from "./spawn.js";

/** Reads that refresh the index in spite of `--no-optional-locks`, and the options with which they do. */
const REFRESHING_READS = new Map<string, (options: string[]) => boolean>([
  ["diff", (options) => !/^--(cached|staged|no-index)$/.test(options[0] ?? "")],
  ["describe", (options) => options.some((option) => /^--(dirty|broken)/.test(option))],
]);

/** Whether this call is a read that could lock and rewrite the user's index. */
export function rewritesIndex({ args, env }: Call): boolean {
  const { verb, rest } = splitAtVerb(args);
  return env.GIT_INDEX_FILE === undefined && (REFRESHING_READS.get(verb)?.(rest) ?? false);
}

/**
 * Runs a read on a throwaway copy of the index. `diff.autoRefreshIndex=false` would be cheaper, but then
 * `diff --name-only` lists files that were only touched.
 */
export async function runOnIndexCopy(call: Call): Promise<GitResult<Buffer>> {
  const deadline = Date.now() + call.timeoutMs;
  const index = await findIndex(call);
  if (index === null) return spawnGit(call);
  const folder = await mkdtemp(join(tmpdir(), "handrail-index-"));
  try {
    const copy = join(folder, "index");
    await copyIndex(index, copy);
    return await spawnGit({
      ...call,
      env: { ...call.env, GIT_INDEX_FILE: copy },
      timeoutMs: Math.max(1, deadline - Date.now()),
    });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function findIndex({ args, cwd, env, signal, timeoutMs }: Call): Promise<string | null> {
  const question = [...splitAtVerb(args).globals, "rev-parse", "--absolute-git-dir"];
  try {
    const { stdout } = await spawnGit({
      args: question,
      cwd,
      env,
      signal,
      timeoutMs,
      maxOutputBytes: 65_536,
    });
    return join(stdout.toString().slice(0, -1), "index");
  } catch (error) {
    // Outside a repository there is no index to protect, and `diff` still compares two files.
    if (error instanceof GitError && error.code === "NOT_A_REPOSITORY") return null;
    throw error;
  }
}
