import { GitCommitGuard } from "@handrail/commit-guard";
import { type Files, Repo, tmpWorkspace } from "@handrail/testkit";
import { type ExecutorOptions, ToolExecutor } from "../../src/tools/executor.js";
import type { ApprovalRequest, Approver, ToolResult } from "../../src/tools/tool.js";

interface Toolbox {
  executor: ToolExecutor;
  guard: GitCommitGuard;
  /** Every question that the person was asked. */
  asked: ApprovalRequest[];
  call(name: string, input?: unknown, signal?: AbortSignal): Promise<ToolResult>;
}

/** An executor on `workspace`, whose person agrees to everything unless given `approve`. */
export function toolbox(
  workspace: string,
  options: Partial<ExecutorOptions> & { approve?: Approver } = {},
): Toolbox {
  const guard = new GitCommitGuard(workspace);
  const executor = new ToolExecutor({ workspace, stateDir: ".minimal-agent", guard, ...options });
  const asked: ApprovalRequest[] = [];
  const approve: Approver = async (request, signal) => {
    asked.push(request);
    return options.approve?.(request, signal) ?? { status: "approved" };
  };
  return {
    executor,
    guard,
    asked,
    call: (name, input, signal) => executor.execute({ name, input }, { approve, signal }),
  };
}

/** A folder that is not a repository, with `files` in it. */
export function plainFolder(files: Files = {}): Repo {
  const folder = new Repo(tmpWorkspace("plain"));
  folder.write(files);
  return folder;
}
