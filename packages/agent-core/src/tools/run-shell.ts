import { z } from "zod";
import { type CommandHost, runJob, timeoutSchema } from "./commands/run.js";
import { defineTool, type Tool } from "./tool.js";

/** Runs a shell command in the workspace. */
export function runShellTool(host: CommandHost): Tool {
  return defineTool({
    name: "run_shell",
    description:
      "Run a bash command in the workspace. Each call has a fresh shell and no stdin, and whatever it leaves running is ended. To commit, use git_commit.",
    schema: z.object({ command: z.string().min(1), timeout_seconds: timeoutSchema(120) }),
    describe: ({ command }) => command,
    run: ({ command, timeout_seconds }, context) =>
      runJob({ tool: "run_shell", command, seconds: timeout_seconds }, host, context),
  });
}
