import { type Command, Option } from "commander";
import { check } from "../commands/check.js";
import { hook } from "../commands/hook.js";
import { install, uninstall } from "../commands/install.js";
import { HOST_NAMES } from "../hooks/hosts.js";
import { define, exitWith, JSON_OPTION, nonEmpty, repeated } from "./parts.js";

const PROTECT = "block git commands that would rewrite this checkout; repeatable";

/** Adds the commands around hooks. `check` and `hook` read their own arguments, as they mostly run without commander. */
export function defineHookCommands(program: Command): void {
  const checkExample = 'handrail check --protect ~/app "git reset --hard"';
  define(program, "check <command>", "say if a command would rewrite a checkout: exit 1 if so", checkExample)
    .option("--protect <dir>", "a checkout to protect; repeatable (default: the one around --cwd)")
    .option("--cwd <dir>", "where the command would run (default: here)")
    .option(...JSON_OPTION)
    .action(exitWith(() => check(program.args.slice(1))));

  settingsOptions(
    define(program, "install", "add our hooks to an agent", "handrail install claude --protect ."),
  )
    .option("--protect <dir>", PROTECT, repeated)
    .action(exitWith(install));

  settingsOptions(define(program, "uninstall", "remove our hooks again", "handrail uninstall claude")).action(
    exitWith(uninstall),
  );

  define(
    program,
    "hook",
    "answer one event of an agent; its hooks call this",
    "handrail hook claude < event.json",
  )
    .argument("<host>", HOST_NAMES)
    .option("--protect <dir>", PROTECT)
    .action(exitWith(() => hook(program.args.slice(1))));
}

function settingsOptions(command: Command): Command {
  return command
    .argument("<host>", HOST_NAMES)
    .addOption(
      new Option("--global", "use the settings in your home folder, not this one's").conflicts("file"),
    )
    .option("--file <path>", "use this settings file, such as .claude/settings.local.json", nonEmpty)
    .option("--dry-run", "show what would be written, and write nothing")
    .option(...JSON_OPTION);
}
