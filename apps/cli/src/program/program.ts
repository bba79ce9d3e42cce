import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { jsonOptionIn, reportFailure, reportFailureAsJson } from "../terminal/failure.js";
import { Interrupted } from "../terminal/signals.js";
import { defineBackgroundCommands } from "./background.js";
import { defineHookCommands } from "./hooks.js";
import { defineRecordCommands } from "./records.js";
import { defineRepairCommand } from "./repair.js";

/** Parses the arguments, runs the command that they name, and returns the exit code. */
export async function runProgram(args: string[]): Promise<number> {
  const program = new Command("handrail")
    .description("Lets any coding agent work in your dirty git checkout without harming it.")
    .version(manifest.version)
    .enablePositionalOptions()
    .showHelpAfterError("Add --help for the options and an example.")
    .addHelpText(
      "after",
      '\nExample:\n  handrail install claude\n  handrail status\n  handrail commit -m "Fix the parser"',
    )
    .exitOverride();
  defineRecordCommands(program);
  defineRepairCommand(program);
  defineBackgroundCommands(program);
  defineHookCommands(program);
  try {
    await program.parseAsync(args, { from: "user" });
    return Number(process.exitCode ?? 0);
  } catch (error) {
    if (error instanceof CommanderError) return exitCodeOfParsing(error, args);
    // Only the parser can tell our `--json` from that of a command that we run.
    const options = program.commands.find((command) => command.name() === args[0])?.opts() ?? {};
    const exitCode = reportFailure(error, options);
    return error instanceof Interrupted ? error.exitCode : exitCode;
  }
}

/** commander has printed its help or its complaint already. */
function exitCodeOfParsing({ exitCode, message }: CommanderError, args: string[]): number {
  if (exitCode === 0) return 0;
  reportFailureAsJson(message.replace(/^error: /, ""), jsonOptionIn(args));
  return 2;
}
