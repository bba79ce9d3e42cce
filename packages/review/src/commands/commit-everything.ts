import type { CommitResult } from "@handrail/commit-guard";
import {
  decodePath,
  encodePath,
  GitError,
  type GitRunner,
  literalPathspec,
  SpawnGitRunner,
} from "@handrail/git-runner";
import type { Answer, Desk } from "../desk.js";
import { checkExcluded } from "../known-paths.js";
import { wordCommit } from "../wording/results.js";
import type { CommitRequest } from "./commit.js";

/** The repository's hooks may run the tests. */
const TIMEOUT_MS = 600_000;
const FROM_INPUT = ["--pathspec-from-file=-", "--pathspec-file-nul"];

const UNMERGED = /^(U.|.U|AA|DD)/;
const NAMES_ONLY = ["-z", "-r", "--root", "--no-commit-id", "--name-only", "--relative"];

const literal = (path: string): string => `:(literal)${path}`;

type Request = Pick<CommitRequest, "message" | "paths" | "exclude">;

/** Commits the files as they are on disk, the person's work too. If git refuses, what was staged stays as it was. */
export async function commitEverything(desk: Desk, request: Request): Promise<Answer<CommitResult>> {
  await checkExcluded(desk, request.exclude);
  const result = await commitFiles(desk, request).catch((error: unknown): CommitResult => {
    if (!(error instanceof GitError) || !["FAILED", "LOCK_HELD"].includes(error.code)) throw error;
    return { status: "refused", reason: `${error.stdout}${error.stderr}`.trim() || error.message };
  });
  return { data: result, lines: wordCommit(result, desk), failed: result.status === "refused" };
}

async function commitFiles({ workspace, call, prefix }: Desk, request: Request): Promise<CommitResult> {
  const { message, paths = [], exclude = [] } = request;
  const git = new SpawnGitRunner(workspace, { timeoutMs: TIMEOUT_MS });
  for (const path of paths) {
    if ((await statusOf(git, [literal(path)])).length === 0)
      throw new RangeError(
        `Nothing was committed: ${path} has no changes. ${prefix}status lists the files that have.`,
      );
  }
  const scope = [
    ...(paths.length > 0 ? paths : ["."]).map(literal),
    ...exclude.map((path) => `:(exclude,literal)${path}`),
  ];
  const entries = await statusOf(git, scope);
  if (entries.length === 0) return { status: "nothing" };
  if (entries.some((entry) => UNMERGED.test(entry)))
    return { status: "refused", reason: "There are unresolved merge conflicts. Resolve them first." };

  const text =
    typeof message === "string"
      ? message
      : await message({ paths: pathsOf(entries), patch: await patchOf(git, scope) });
  const untracked = pathsOf(entries.filter((entry) => entry.startsWith("??")));
  await knownToGit(git, untracked, () =>
    git.run(["commit", "--quiet", "--only", "--file=-", "--", ...scope], {
      input: text,
      signal: call?.signal,
    }),
  );
  const sha = (await git.run(["rev-parse", "HEAD"])).stdout.trim();
  const committed = await list(git, ["diff-tree", ...NAMES_ONLY, sha]);
  return { status: "committed", sha, paths: committed, unclaimed: [], skipped: [] };
}

/** Unlike `git add -A`, this stages no content, so a commit that fails leaves the index as it was. */
async function knownToGit(
  git: GitRunner,
  untracked: string[],
  commit: () => Promise<unknown>,
): Promise<unknown> {
  if (untracked.length === 0) return commit();
  const input = encodePath(untracked.map(literalPathspec).join("\0"));
  await git.run(["add", "--intent-to-add", ...FROM_INPUT], { input });
  return commit().catch(async (error: unknown) => {
    await git.run(["rm", "--cached", "--force", "--quiet", ...FROM_INPUT], { input });
    throw error;
  });
}

/** Entries such as "?? a.txt". A nested repository is listed as a folder, and is never committed. */
async function statusOf(git: GitRunner, scope: string[]): Promise<string[]> {
  const entries = await list(git, ["status", "--porcelain", "-z", "-uall", "--no-renames", "--", ...scope]);
  return entries.filter((entry) => !entry.endsWith("/"));
}

function pathsOf(entries: string[]): string[] {
  return [...new Set(entries.map((entry) => entry.slice(3)))];
}

async function patchOf(git: GitRunner, scope: string[]): Promise<string> {
  const diff = (...flags: string[]) =>
    git.run(["diff", "--no-ext-diff", "--no-color", ...flags, "--", ...scope]);
  return (await diff("--cached")).stdout + (await diff()).stdout;
}

async function list(git: GitRunner, args: string[]): Promise<string[]> {
  const { stdout } = await git.run(args, { encoding: "buffer" });
  return decodePath(stdout).split("\0").filter(Boolean);
}
