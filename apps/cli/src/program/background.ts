import { type Command, Option } from "commander";
import { HOST_COMMAND } from "../background/handshake.js";
import { hostRun } from "../background/host-run.js";
import { apply } from "../commands/apply.js";
import { bg } from "../commands/bg.js";
import { logs } from "../commands/logs.js";
import { cancel, discard, runs } from "../commands/runs.js";
import { define, duration, exitWith, JSON_OPTION, nonEmpty } from "./parts.js";

/** Adds the commands for background runs. A `<run>` is a run's id, or the start of it. */
export function defineBackgroundCommands(program: Command): void {
  define(
    program,
    "bg <command...>",
    "run a command in the background",
    'handrail bg -- claude -p "Add tests"',
  )
    .usage("[options] -- <command...>")
    .passThroughOptions()
    .addOption(
      new Option("--isolation <kind>", "where it works; auto is a worktree in a repository, else this folder")
        .choices(["auto", "worktree", "none"])
        .default("auto"),
    )
    .option("--timeout <time>", "end it after this long (default: 1h)", duration)
    .option(
      "--setup <command>",
      'readies the worktree, such as "npm ci" (default: git config handrail.setup, else a copy of node_modules)',
      nonEmpty,
    )
    .option("--no-carry", "start the worktree without your uncommitted changes")
    .option(...JSON_OPTION)
    .action(exitWith(bg));

  define(program, "runs", "list this checkout's background runs, from any app", "handrail runs --json")
    .option("--all", "also those of other folders, and discarded ones")
    .option(...JSON_OPTION)
    .action(exitWith(runs));

  define(program, "logs <run>", "print a run's output", "handrail logs --follow RUN")
    .option("-f, --follow", "keep printing until it ends; exit 1 unless it completed")
    .option(...JSON_OPTION)
    .action(exitWith(logs));

  define(program, "apply <run>", "merge a run's changes into your checkout", "handrail apply --dry-run RUN")
    .option("--dry-run", "only show the run's diff")
    .option("--skip-conflicts", "apply the files that merge, and leave the others")
    .option("--markers", "write conflicting lines between conflict markers; then exit 1")
    .option(...JSON_OPTION)
    .action(exitWith(apply));

  define(program, "discard [run]", "delete an ended run's branch and log", "handrail discard RUN")
    .option("--applied", "every run of this checkout that has been applied")
    .option(...JSON_OPTION)
    .action(exitWith(discard));

  define(program, "cancel <run>", "end a run, and keep its work so far", "handrail cancel RUN")
    .option(...JSON_OPTION)
    .action(exitWith(cancel));

  program.command(`${HOST_COMMAND} <folder>`, { hidden: true }).action(exitWith(hostRun));
}
