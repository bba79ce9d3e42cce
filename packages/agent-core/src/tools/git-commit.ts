import { resolve } from "node:path";
import { pathWithin } from "@handrail/basics";
import type { CommitResult, Details, GitCommitGuard } from "@handrail/commit-guard";
import { checkExcluded } from "@handrail/review";
import { reviewPresumed } from "@handrail/tool-guard";
import { z } from "zod";
import { count, pathList, shorten } from "../wording.js";
import { defineTool, Refusal, type Tool, type ToolResult } from "./tool.js";

const ADVICE = { claim: "`claim` with its path", exclude: "`exclude`" };
const MOST_SHOWN = 20;

/** What the model asks to commit, by paths in the workspace. */
interface Choice {
  paths?: string[];
  exclude: string[];
  claim: string[];
  signal: AbortSignal;
}

const files = (description: string) => z.array(z.string().min(1)).optional().describe(description);

/** Commits the agent's lines, and none of the person's. It has no `include`: only the person may give theirs. */
export function gitCommitTool(guard: GitCommitGuard, workspace: string): Tool {
  const inWorkspace = (paths: string[] = []): string[] =>
    paths.map((path) => pathWithin(workspace, resolve(workspace, path)) ?? path);

  return defineTool({
    name: "git_commit",
    description:
      "Commit the changes that you made, by any tool. The person's uncommitted work stays out, also in the same file. It needs no `git add`.",
    schema: z.object({
      message: z.string().trim().min(1),
      paths: files("Commit only your changes in these files and folders. Default: all"),
      exclude: files("Files to leave for a later commit"),
      claim: files(
        "Files that an earlier git_commit doubted, once you have checked that your command wrote all their changes",
      ),
    }),
    describe: ({ message }) => message.split("\n")[0] ?? "",
    async run({ message, ...given }, { signal }) {
      if (!(await guard.inRepository())) {
        throw new Error(
          "The workspace is not a git repository, so there is nothing to commit to. Your edits are on disk.",
        );
      }
      const paths = given.paths?.length ? inWorkspace(given.paths) : undefined;
      const exclude = inWorkspace(given.exclude);
      await checkExcluded({ guard, workspace, call: { signal }, by: "model" }, exclude);
      const claimed = await settleDoubts(guard, { paths, exclude, claim: inWorkspace(given.claim), signal });
      const result = report(await guard.commit(message, { paths, exclude, explain: true, signal }));
      return claimed.length > 0
        ? { ...result, summary: `${result.summary}, claimed ${pathList(claimed)}` }
        : result;
    },
  });
}

/** Refuses while a presumed change is neither claimed nor excluded. Makes the claimed files the agent's, and gives them. */
async function settleDoubts(
  guard: GitCommitGuard,
  { paths, exclude, claim, signal }: Choice,
): Promise<string[]> {
  const { presumed, unclaimed, hunks } = await guard.changes({ paths, signal });
  // Only a file's own name claims it, so that "." cannot take what the model has not looked at.
  const doubted = new Set([...presumed.map(({ path }) => path), ...unclaimed]);
  const claimed = claim.filter((path) => doubted.has(path) && !exclude.includes(path));
  const settled = [...claimed, ...exclude];
  const review = reviewPresumed(presumed, { action: "commit", by: "model", settled, advice: ADVICE });
  if (review.status !== "clear")
    throw new Refusal(review.message, `you may have saved ${pathList(review.paths)}`);
  // In a file that was shown as presumed, the model has not vouched for the unclaimed lines.
  const mixed = claimed.filter(
    (path) => unclaimed.includes(path) && presumed.some((each) => each.path === path),
  );
  const ids = hunks.filter(({ path }) => mixed.includes(path)).map(({ id }) => id);
  const whole = claimed.filter((path) => !mixed.includes(path));
  const how = { doubtfulOnly: true, signal };
  if (ids.length > 0) await guard.assign({ hunks: ids }, "agent", how);
  if (whole.length > 0) await guard.assign({ paths: whole }, "agent", how);
  return claimed;
}

function report(result: CommitResult): ToolResult {
  switch (result.status) {
    case "committed": {
      const summary = `committed ${count(result.paths.length, "file")} as ${result.sha.slice(0, 7)}`;
      return withLeftOut(summary, `Committed ${result.sha}: ${pathList(result.paths)}`, result);
    }
    case "nothing":
      return withLeftOut(
        "nothing to commit",
        "Nothing was committed: you have no uncommitted changes.",
        result,
      );
    case "conflict":
      return {
        status: "error",
        summary: `conflict with your own work in ${pathList(result.paths)}`,
        output: [
          `Nothing was committed: in these files your changes conflict with the person's uncommitted work: ${pathList(result.paths)}. Commit the rest with \`exclude\`, or tell the person, who can settle it with /commit.`,
          ...(result.details?.conflictLines ?? [])
            .slice(0, MOST_SHOWN)
            .map(({ path, line, reason }) => `${path}:${line}: ${reason}`),
        ].join("\n"),
      };
    case "refused":
      return {
        status: "refused",
        summary: result.reason,
        output: `Nothing was committed. ${shorten(result.reason, 16_000)}`,
      };
  }
}

function withLeftOut(
  summary: string,
  output: string,
  { unclaimed = [], skipped = [], details }: { unclaimed?: string[]; skipped?: string[]; details?: Details },
): ToolResult {
  const lines = [output];
  if (unclaimed.length > 0)
    lines.push(
      `Left out, since it is not known who changed them: ${pathList(unclaimed)}. The person may have. Use \`claim\` only for one that you are sure your command wrote.`,
    );
  for (const { path, reason } of details?.skipReasons.slice(0, MOST_SHOWN) ?? [])
    lines.push(`Left out ${path}: ${reason}`);
  const leftOut = [...unclaimed, ...skipped];
  return {
    status: "ok",
    summary: leftOut.length > 0 ? `${summary}, left out ${pathList(leftOut)}` : summary,
    output: lines.join("\n"),
  };
}
