import type { Command } from "commander";
import { commit } from "../commands/commit.js";
import { diff } from "../commands/diff.js";
import { exec } from "../commands/exec.js";
import { redo, undo } from "../commands/undo.js";
import { define, duration, exitWith, JSON_OPTION, nonEmpty, repeated } from "./parts.js";

const ID_OPTION = ["--id <id>", "the record to use, or the start of its id (default: the latest)"] as const;
const YES_OPTION = ["-y, --yes", "do not ask about changes that may include your own saves"] as const;

/** Adds the commands that record an agent's changes and act on them. */
export function defineRecordCommands(program: Command): void {
  define(
    program,
    "exec <command...>",
    "run an agent or script, and record what it changes",
    "handrail exec -- aider",
  )
    .usage("[options] -- <command...>")
    .passThroughOptions()
    .option("--id <id>", "the record to add to", nonEmpty, "exec")
    .option("--timeout <time>", "end it after this long, such as 30m", duration)
    .action(exitWith(exec));

  define(program, "diff", "show the recorded changes", "handrail diff | less")
    .option(...ID_OPTION)
    .option(...JSON_OPTION)
    .action(exitWith(diff));

  define(
    program,
    "commit",
    "commit the agent's lines and none of yours",
    'handrail commit -m "Fix the parser"',
  )
    .requiredOption("-m, --message <text>", "the commit message; each -m is a paragraph", repeated)
    .option("--include <path>", "take a conflicting or unclaimed file whole; repeatable", repeated)
    .option("--exclude <path>", "leave a file for later; repeatable", repeated)
    .option(...ID_OPTION)
    .option(...YES_OPTION)
    .option(...JSON_OPTION)
    .action(exitWith(commit));

  define(program, "undo", "take back the agent's last turn, and keep your edits", "handrail undo --id exec")
    .option("--include <path>", "take back an unclaimed change too; repeatable", repeated)
    .option(...ID_OPTION)
    .option(...YES_OPTION)
    .option(...JSON_OPTION)
    .action(exitWith(undo));

  define(program, "redo", "bring back what undo took", "handrail redo")
    .option(...ID_OPTION)
    .option(...JSON_OPTION)
    .action(exitWith(redo));
}
