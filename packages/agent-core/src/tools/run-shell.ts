import { z } from "zod";
import { type CommandHost, runJob, startJob } from "./commands/run.js";
import { defineTool, type Tool } from "./tool.js";

const USUAL_SECONDS = 120;
const BACKGROUND_SECONDS = 24 * 3600;

/** Runs a shell command in the workspace. */
export function runShellTool(host: CommandHost): Tool {
  return defineTool({
    name: "run_shell",
    description:
      "Run a bash command in the workspace. Each call has a fresh shell and no stdin, and whatever it leaves running is ended. To commit, use git_commit.",
    schema: z.object({
      command: z.string().min(1),
      timeout_seconds: z
        .number()
        .positive()
        .max(3600)
        .optional()
        .describe(
          `The command is ended after this long. Default: ${USUAL_SECONDS}, or a day in the background`,
        ),
      background: z
        .boolean()
        .optional()
        .describe(
          "For a server or a watcher: it runs on, for shell_output and shell_stop. Add no `&`. What it writes is not your change",
        ),
    }),
    describe: ({ command }) => command,
    run({ command, timeout_seconds, background }, context) {
      const seconds = timeout_seconds ?? (background ? BACKGROUND_SECONDS : USUAL_SECONDS);
      return (background ? startJob : runJob)({ tool: "run_shell", command, seconds }, host, context);
    },
  });
}
