import { realpath } from "node:fs/promises";
import { z } from "zod";
import { type CommandHost, runJob } from "./commands/run.js";
import { findTestCommand } from "./commands/test-command.js";
import { defineTool, type Tool } from "./tool.js";

/** Finds the project's test command and runs it. */
export function runTestsTool(host: CommandHost): Tool {
  return defineTool({
    name: "run_tests",
    description:
      "Run the project's tests. The command is found from package.json, Cargo.toml, a Makefile and the like.",
    schema: z.object({
      command: z.string().optional().describe("A command to run instead, such as one for a single test file"),
      timeout_seconds: z
        .number()
        .positive()
        .max(3600)
        .default(600)
        .describe("The command is ended after this long"),
    }),
    describe: ({ command }) => command ?? "",
    async run({ command, timeout_seconds }, context) {
      const tests = command ? { command } : await findTestCommand(await realpath(host.cwd));
      if (!tests) throw new Error("Found no test command in this project. Give one in `command`.");
      const result = await runJob(
        { tool: "run_tests", ...tests, check: !command, seconds: timeout_seconds },
        host,
        context,
      );
      const summary = command ? result.summary : `${tests.command}: ${result.summary}`;
      return { ...result, summary, output: `$ ${tests.command}\n${result.output}` };
    },
  });
}
