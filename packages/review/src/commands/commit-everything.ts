import type { CommitResult } from "@handrail/commit-guard";
import { decodePath, encodePath, GitError, SpawnGitRunner } from "@handrail/git-runner";
import type { Answer, Desk } from "../desk.js";
import { wordCommit } from "../wording/results.js";
import type { CommitRequest } from "./commit.js";

/** The repository's hooks may run the tests. */
const TIMEOUT_MS = 600_000;
const FROM_INPUT = ["--pathspec-from-file=-", "--pathspec-file-nul"];

const literal = (path: string): string => `:(literal)${path}`;

type Request = Pick<CommitRequest, "message" | "paths" | "exclude">;

/** Commits the files as they are on disk, the person's work too. If git refuses, what was staged stays as it was. */
export async function commitEverything(desk: Desk, request: Request): Promise<Answer<CommitResult>> {
  const result = await commitFiles(desk, request).catch((error: unknown): CommitResult => {
    if (!(error instanceof GitError) || !["FAILED", "LOCK_HELD"].includes(error.code)) throw error;
    return { status: "refused", reason: `${error.stdout}${error.stderr}`.trim() || error.message };
  });
  return { data: result, lines: wordCommit(result, desk), failed: result.status === "refused" };
}

async function commitFiles(
  { workspace, call }: Desk,
  { message, paths, exclude = [] }: Request,
): Promise<CommitResult> {
  const git = new SpawnGitRunner(workspace, { timeoutMs: TIMEOUT_MS });
  const scope = [...(paths ?? ["."]).map(literal), ...exclude.map((path) => `:(exclude,literal)${path}`)];
  const list = async (...args: string[]): Promise<string[]> =>
    decodePath((await git.run(args, { encoding: "buffer" })).stdout)
      .split("\0")
      .filter(Boolean);
  if ((await list("ls-files", "-z", "--unmerged")).length > 0)
    return { status: "refused", reason: "There are unresolved merge conflicts. Resolve them first." };

  // A nested repository is listed as a folder, and is never committed.
  const others = await list("ls-files", "-z", "--others", "--exclude-standard", "--", ...scope);
  const untracked = others.filter((path) => !path.endsWith("/"));
  const staged = await list(
    "diff",
    "-z",
    "--name-only",
    "--relative",
    "--no-renames",
    "--cached",
    "--",
    ...scope,
  );
  const unstaged = await list("diff", "-z", "--name-only", "--relative", "--", ...scope);
  const changed = [...new Set([...staged, ...unstaged, ...untracked])].sort();
  if (changed.length === 0) return { status: "nothing" };
  const patchOf = async (...flags: string[]): Promise<string> =>
    (await git.run(["diff", "--no-ext-diff", "--no-color", ...flags, "--", ...scope])).stdout;
  const text =
    typeof message === "string"
      ? message
      : await message({ paths: changed, patch: (await patchOf("--cached")) + (await patchOf()) });

  const onUntracked = async (...args: string[]): Promise<void> => {
    const input = encodePath(untracked.map(literal).join("\0"));
    if (untracked.length > 0) await git.run([...args, ...FROM_INPUT], { input });
  };
  // Unlike `git add -A`, this stages no content, and `commit --only` leaves the index alone if it fails.
  await onUntracked("add", "--intent-to-add");
  try {
    await git.run(["commit", "--quiet", "--only", "--file=-", "--", ...scope], {
      input: text,
      signal: call?.signal,
    });
  } catch (error) {
    await onUntracked("reset", "--quiet");
    throw error;
  }
  const sha = (await git.run(["rev-parse", "HEAD"])).stdout.trim();
  const committed = await list(
    "diff-tree",
    "-z",
    "-r",
    "--root",
    "--no-commit-id",
    "--name-only",
    "--relative",
    sha,
  );
  return { status: "committed", sha, paths: committed, unclaimed: [], skipped: [] };
}
