import { REPAIR_PRESETS } from "@handrail/repair-launcher";
import { type Command, Option } from "commander";
import { repair } from "../commands/repair.js";
import { define, duration, exitWith, JSON_OPTION, nonEmpty, positiveInteger, repeated } from "./parts.js";

/** Adds `repair`. */
export function defineRepairCommand(program: Command): void {
  const example = 'handrail repair --gate "npm test" --agent claude';
  define(program, "repair [command...]", "let an agent fix a failing command, within limits", example)
    .usage("--gate <command> [options] (--agent <name> | --from-receipt <file> | -- <command...>)")
    .passThroughOptions()
    .requiredOption("--gate <command>", "the shell command that must pass", nonEmpty)
    .addOption(new Option("--agent <name>", "repair with this agent").choices(Object.keys(REPAIR_PRESETS)))
    .addOption(
      new Option("--from-receipt <file>", "launch an earlier attempt once more, with its command and prompt")
        .argParser(nonEmpty)
        .conflicts("maxAttempts"),
    )
    .option("--protect-files <glob>", "more files that no repair may change; repeatable", repeated)
    .option("--no-default-protection", "let repairs change tests, configuration and the gate's script")
    .option("--max-attempts <count>", "the most repairs (default: 3)", positiveInteger)
    .option("--timeout <time>", "the limit for the whole loop", duration)
    .option("--repair-timeout <time>", "the limit for one repair (default: 30m)", duration)
    .option("--gate-timeout <time>", "the limit for one gate (default: 10m)", duration)
    .option("--receipt-dir <dir>", "where attempts are kept (default: .handrail/repairs)", nonEmpty)
    .option("--id <id>", "the record that the repairs' changes go to", nonEmpty, "repair")
    .option("--verbose", "show the output of gates and repairs as it arrives")
    .option(...JSON_OPTION)
    .action(exitWith(repair));
}
