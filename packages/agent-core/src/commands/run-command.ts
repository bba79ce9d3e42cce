import { messageOf } from "@handrail/basics";
import { commitCommand, diffCommand, redoCommand, undoCommand } from "./changes.js";
import { type Command, type CommandContext, type CommandResult, failed, ok } from "./command.js";
import { psCommand } from "./ps.js";
import { repairCommand } from "./repair.js";
import { applyCommand, bgCommand, discardCommand, logsCommand, runsCommand } from "./runs.js";
import { scheduleCommand } from "./schedule.js";
import { compactCommand, modelCommand, newCommand, resumeCommand, sessionsCommand } from "./sessions.js";

const COMMAND_LINE = /^\s*\/([a-z]+)(?:\s+|$)/i;

const helpCommand: Command = {
  name: "help",
  usage: "",
  description: "List the commands",
  run: async () =>
    ok(
      ...COMMANDS.map(
        ({ name, usage, description }) =>
          `${`/${name}`.padEnd(10)} ${description}${usage && `\n${" ".repeat(13)}/${name} ${usage}`}`,
      ),
    ),
};

/** The slash commands, in the order of `/help`. */
export const COMMANDS: readonly Command[] = [
  diffCommand,
  commitCommand,
  undoCommand,
  redoCommand,
  repairCommand,
  bgCommand,
  runsCommand,
  logsCommand,
  applyCommand,
  discardCommand,
  scheduleCommand,
  psCommand,
  newCommand,
  sessionsCommand,
  resumeCommand,
  modelCommand,
  compactCommand,
  helpCommand,
];

/** Whether a line is a slash command. A prompt that starts with a path, such as `/etc/hosts`, is not. */
export function isCommand(line: string): boolean {
  return COMMAND_LINE.test(line);
}

/** Runs a slash command. Never throws. */
export async function runCommand(line: string, context: CommandContext): Promise<CommandResult> {
  const [taken = "", name = ""] = COMMAND_LINE.exec(line) ?? [];
  const command = COMMANDS.find((known) => known.name === name.toLowerCase());
  if (!command) return failed(`There is no command /${name}. /help lists them.`);

  const { redact } = context.conversation;
  const result = await command
    .run(line.slice(taken.length).trimEnd(), context)
    .catch((error) => failed(context.signal?.aborted ? `/${command.name} was stopped.` : messageOf(error)));
  return { ...result, text: redact(result.text), ...(result.diff && { diff: redact(result.diff) }) };
}
