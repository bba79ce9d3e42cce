import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { warn } from "../terminal/output.js";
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
    // commander has printed its help or its complaint already.
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    if (!(error instanceof Interrupted)) throw error;
    warn(error.message);
    return error.exitCode;
  }
}
