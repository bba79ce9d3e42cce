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
    async run({ command: given, timeout_seconds }, context) {
      const command = given || (await findTestCommand(await realpath(host.cwd)));
      if (!command) throw new Error("Found no test command in this project. Give one in `command`.");
      const job = { tool: "run_tests", command, check: !given, seconds: timeout_seconds };
      const result = await runJob(job, host, context);
      const summary = given ? result.summary : `${command}: ${result.summary}`;
      return { ...result, summary, output: `$ ${command}\n${result.output}` };
    },
  });
}
