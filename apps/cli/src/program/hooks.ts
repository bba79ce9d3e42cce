import { HOST_NAMES } from "@handrail/hosts";
import { type Command, Option } from "commander";
import { check } from "../commands/check.js";
import { doctor } from "../commands/doctor.js";
import { hook } from "../commands/hook.js";
import { install, plugins, uninstall } from "../commands/install.js";
import { define, exitWith, JSON_OPTION, nonEmpty, repeated } from "./parts.js";

const PROTECT = "also block all git commands that would rewrite this checkout; repeatable";

/** Adds the commands around hooks. `check` and `hook` read their own arguments, as they mostly run without commander. */
export function defineHookCommands(program: Command): void {
  const checkExample = 'handrail check --protect ~/app "git reset --hard"';
  define(program, "check <command>", "say if a command would rewrite a checkout: exit 1 if so", checkExample)
    .option("--protect <dir>", "a checkout to protect; repeatable (default: the one around --cwd)")
    .option("--cwd <dir>", "where the command would run (default: here)")
    .option(...JSON_OPTION)
    .action(exitWith(() => check(program.args.slice(1))));

  settingsOptions(define(program, "install", "add our hooks to an agent", "handrail install claude"))
    .option("--protect <dir>", PROTECT, repeated)
    .addOption(
      new Option("--record-only", "record the agent's edits, and refuse nothing").conflicts("protect"),
    )
    .action(exitWith(install));

  settingsOptions(define(program, "uninstall", "remove our hooks again", "handrail uninstall claude")).action(
    exitWith(uninstall),
  );

  define(program, "doctor", "say whether an agent that is started here is guarded", "handrail doctor")
    .option(...JSON_OPTION)
    .action(exitWith(doctor));

  define(
    program,
    "plugins <dir>",
    "pack the plugins for Claude Code, Codex and Gemini CLI",
    "handrail plugins ~/handrail-plugins",
  )
    .option(...JSON_OPTION)
    .action(exitWith(plugins));

  define(
    program,
    "mcp",
    "serve status, log, diff, commit, claim and undo to an agent, over stdio",
    "codex mcp add handrail -- handrail mcp",
  )
    // The SDK is slow to load.
    .action(exitWith(async () => (await import("../commands/mcp.js")).mcp()));

  define(
    program,
    "hook",
    "answer one event of an agent; its hooks call this",
    "handrail hook claude --guard < event.json",
  )
    .argument("<host>", HOST_NAMES.join(", "))
    .option("--guard", "refuse commands that would commit or destroy the person's work")
    .option("--record-only", "refuse nothing (the default)")
    .option("--protect <dir>", PROTECT)
    .option("--within <dir>", "ignore a conversation that was started outside this folder")
    .action(exitWith(() => hook(program.args.slice(1))));
}

function settingsOptions(command: Command): Command {
  return command
    .argument("<host>", HOST_NAMES.join(", "))
    .addOption(
      new Option("--global", "use the settings in your home folder, not this one's").conflicts("file"),
    )
    .option("--file <path>", "use this settings file, such as .claude/settings.json", nonEmpty)
    .option("--dry-run", "show what would be written, and write nothing")
    .option(...JSON_OPTION);
}
