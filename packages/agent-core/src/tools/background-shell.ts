import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import type { BackgroundCommand, BackgroundCommands } from "./commands/background-commands.js";
import { defineTool, type Tool, type ToolResult } from "./tool.js";

const MAX_CHARACTERS = 16_000;
const LOOK_EVERY_MS = 50;

const idSchema = z.coerce.number().int().describe("The number that run_shell gave");

/** Reads what a background command has printed. */
export function shellOutputTool(commands: BackgroundCommands): Tool {
  return defineTool({
    name: "shell_output",
    description:
      "Read what a background command has printed since you last looked, and whether it still runs.",
    schema: z.object({
      id: idSchema,
      wait_seconds: z
        .number()
        .min(0)
        .max(600)
        .default(0)
        .describe("If nothing is new, wait this long for it"),
    }),
    readOnly: true,
    describe: ({ id }) => String(id),
    async run({ id, wait_seconds }, { signal }) {
      const command = commands.find(id);
      await waitForNews(command, wait_seconds, signal);
      return reportNews(command);
    },
  });
}

/** Ends a background command. */
export function shellStopTool(commands: BackgroundCommands): Tool {
  return defineTool({
    name: "shell_stop",
    description: "End a background command, and all that it started.",
    schema: z.object({ id: idSchema }),
    describe: ({ id }) => String(id),
    async run({ id }) {
      const command = commands.find(id);
      await command.stop();
      return reportNews(command);
    },
  });
}

/** Waits until the command prints or ends, or `seconds` have passed. */
async function waitForNews(command: BackgroundCommand, seconds: number, signal: AbortSignal): Promise<void> {
  const deadline = performance.now() + seconds * 1000;
  const isQuiet = (): boolean => command.outcome === undefined && command.output.length === command.heard;
  while (isQuiet() && performance.now() < deadline) await sleep(LOOK_EVERY_MS, undefined, { signal });
}

/** The output that the model has not had yet, and the command's state. */
export function reportNews(command: BackgroundCommand): ToolResult {
  const news = command.output.read({ from: command.heard, most: MAX_CHARACTERS }).trimEnd();
  command.heard = command.output.length;
  const summary = `background command ${command.id}: ${command.outcome ?? "running"}`;
  return { status: "ok", summary, output: `${news || "[No new output.]"}\n[${summary}]` };
}
