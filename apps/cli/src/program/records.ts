import { type Command, InvalidArgumentError, Option } from "commander";
import { commit } from "../commands/commit.js";
import { claim, disown, restore } from "../commands/correct.js";
import { diff } from "../commands/diff.js";
import { exec } from "../commands/exec.js";
import { blame, log, show, status } from "../commands/history.js";
import { saved } from "../commands/saved.js";
import { redo, undo } from "../commands/undo.js";
import { define, duration, exitWith, JSON_OPTION, nonEmpty, positiveInteger, repeated } from "./parts.js";

const ID_OPTION = [
  "--id <id>",
  "the agent, or the start of its id (default: the one that worked last)",
] as const;
const ALL_OPTION = ["--all", "take every agent's work together"] as const;
const TURN_OPTION = ["--turn <n>", "only this turn, as `log` numbers it; repeatable", repeatedTurn] as const;
const SKIP_OPTION = ["--skip-conflicts", "go on without the lines that conflict"] as const;
const EXCLUDE_OPTION = ["--exclude <path>", "leave a file as it is; repeatable", repeated] as const;
const YES_OPTION = ["-y, --yes", "do not ask about changes that may include your own saves"] as const;

const EXEC_ADVICE = `
All that changes until the command ends counts as its work, also what you type meanwhile.
For an agent that you talk with, use \`handrail install\`: its hooks record each tool call alone.`;

function repeatedTurn(value: string, earlier: number[] = []): number[] {
  return [...earlier, positiveInteger(value)];
}

function turnOrZero(value: string): number {
  if (!/^\d{1,9}$/.test(value))
    throw new InvalidArgumentError("Give a turn's number, or 0 to undo every turn.");
  return Number(value);
}

/** Adds the commands that record an agent's changes, show them and act on them. */
export function defineRecordCommands(program: Command): void {
  defineSeeing(program);
  defineChoosing(program);
  defineCorrecting(program);
  define(
    program,
    "exec <command...>",
    "run a script or a one-off task, and record all that changes",
    'handrail exec -- aider --message "Fix the parser"',
  )
    .usage("[options] -- <command...>")
    .passThroughOptions()
    .option("--id <id>", "the record to add to", nonEmpty, "exec")
    .option("--timeout <time>", "end it after this long, such as 30m", duration)
    .addHelpText("after", EXEC_ADVICE)
    .action(exitWith(exec));
}

function defineSeeing(program: Command): void {
  define(
    program,
    "status",
    "list each dirty file with its owners, and what needs a decision",
    "handrail status",
  )
    .option(...JSON_OPTION)
    .action(exitWith(status));

  define(program, "log [path...]", "list the agent's turns, the latest first", "handrail log --all src/")
    .option(...ALL_OPTION)
    .option(...ID_OPTION)
    .option(...JSON_OPTION)
    .action(exitWith(log));

  define(program, "show", "show a turn's prompt, commands and changes", "handrail show 3")
    .argument("<turn>", "its number, from `log`", positiveInteger)
    .option(...JSON_OPTION)
    .action(exitWith(show));

  define(
    program,
    "blame <path>",
    "show who wrote each uncommitted line of a file",
    "handrail blame src/parser.ts",
  )
    .option(...JSON_OPTION)
    .action(exitWith(blame));

  define(
    program,
    "diff [path...]",
    "show what commit would hold, or the change of the background run that is named",
    "handrail diff --turn 3 --stat",
  )
    .option(...TURN_OPTION)
    .option(...ALL_OPTION)
    .option("--stat", "count each file's lines instead")
    .option(...ID_OPTION)
    .option(...JSON_OPTION)
    .action(exitWith(diff));
}

function defineChoosing(program: Command): void {
  const everything = new Option("--everything", "commit the files as they are, with your own work in them");
  define(
    program,
    "commit [path...]",
    "commit the agent's lines and none of yours",
    'handrail commit -m "Fix the parser" --turn 3 src/',
  )
    .requiredOption("-m, --message <text>", "the commit message; each -m is a paragraph", repeated)
    .option(...TURN_OPTION)
    .option(...ALL_OPTION)
    .option("-p, --patch", "choose among the hunks, as `git add -p` does")
    .option(...SKIP_OPTION)
    .option("--include <path>", "take a conflicting or unclaimed file whole; repeatable", repeated)
    .option(...EXCLUDE_OPTION)
    .addOption(everything.conflicts(["turn", "patch", "include", "skipConflicts"]))
    .option(...ID_OPTION)
    .option(...YES_OPTION)
    .option(...JSON_OPTION)
    .action(exitWith(commit));

  const to = new Option("--to <n>", "take back every turn after this one, all or nothing");
  define(
    program,
    "undo [path...]",
    "take back the agent's last turn, and keep your edits",
    "handrail undo --turn 3 README.md",
  )
    .option(...TURN_OPTION)
    .addOption(to.argParser(turnOrZero).conflicts("turn"))
    .option(...ALL_OPTION)
    .option(...SKIP_OPTION)
    .option("--include <path>", "take back an unclaimed change too; repeatable", repeated)
    .option(...EXCLUDE_OPTION)
    .option(...ID_OPTION)
    .option(...YES_OPTION)
    .option(...JSON_OPTION)
    .action(exitWith(undo));

  define(program, "redo", "bring back what undo took", "handrail redo --turn 3")
    .option(...TURN_OPTION)
    .option(...ALL_OPTION)
    .option(...SKIP_OPTION)
    .option(...ID_OPTION)
    .option(...JSON_OPTION)
    .action(exitWith(redo));
}

function defineCorrecting(program: Command): void {
  define(
    program,
    "claim <path...>",
    "say that these files' changes are the agent's",
    "handrail claim package-lock.json",
  )
    .option(...ID_OPTION)
    .option(...JSON_OPTION)
    .action(exitWith(claim));

  define(program, "disown <path...>", "say that these files' changes are yours", "handrail disown notes.md")
    .option(...JSON_OPTION)
    .action(exitWith(disown));

  define(
    program,
    "restore <path>",
    "bring back an earlier version of a file; by default, the one before",
    "handrail restore notes.md --list",
  )
    .addOption(new Option("--list", "list the versions that the log holds").conflicts("version"))
    .option("--version <n>", "the version to bring back", positiveInteger)
    .option(...JSON_OPTION)
    .action(exitWith(restore));

  define(
    program,
    "saved <path...>",
    "for editors: say that you have just saved these files",
    "handrail saved notes.md",
  )
    .option(...JSON_OPTION)
    .action(exitWith((paths: string[], { json }) => saved([...(json ? ["--json"] : []), "--", ...paths])));
}
