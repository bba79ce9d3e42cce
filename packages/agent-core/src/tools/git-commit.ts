import type { CommitResult, GitCommitGuard } from "@handrail/commit-guard";
import { z } from "zod";
import { count, pathList, shorten } from "../wording.js";
import { defineTool, type Tool, type ToolResult } from "./tool.js";

/** Commits the agent's lines, and none of the person's. It has no `include`: only the person may give theirs. */
export function gitCommitTool(guard: GitCommitGuard): Tool {
  return defineTool({
    name: "git_commit",
    description:
      "Commit the changes that you made, by any tool. The person's uncommitted work stays out, also in the same file. It needs no `git add`.",
    schema: z.object({
      message: z.string().trim().min(1),
      exclude: z.array(z.string()).optional().describe("Files to leave for a later commit"),
    }),
    describe: ({ message }) => message.split("\n")[0] ?? "",
    async run({ message, exclude }, context) {
      if (!(await guard.inRepository())) {
        throw new Error(
          "The workspace is not a git repository, so there is nothing to commit to. Your edits are on disk.",
        );
      }
      return report(await guard.commit(message, { exclude, signal: context.signal }));
    },
  });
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
        output: `Nothing was committed: in these files your changes conflict with the person's uncommitted work: ${pathList(result.paths)}. Commit the rest with \`exclude\`, or tell the person, who can take a file whole with /commit.`,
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
  { unclaimed = [], skipped = [] }: { unclaimed?: string[]; skipped?: string[] },
): ToolResult {
  const lines = [output];
  if (unclaimed.length > 0)
    lines.push(`Left out, since it is not known who changed them: ${pathList(unclaimed)}`);
  if (skipped.length > 0)
    lines.push(`Left out, as nested repositories or changed only in the index: ${pathList(skipped)}`);
  const leftOut = [...unclaimed, ...skipped];
  return {
    status: "ok",
    summary: leftOut.length > 0 ? `${summary}, left out ${pathList(leftOut)}` : summary,
    output: lines.join("\n"),
  };
}
