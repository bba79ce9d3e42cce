import { messageOf } from "@handrail/basics";
import { applyCommand } from "./apply.js";
import { type Command, type CommandContext, type CommandResult, failed, ok } from "./command.js";
import { commitCommand } from "./commit.js";
import { claimCommand, disownCommand, restoreCommand } from "./correct.js";
import { diffCommand } from "./diff.js";
import { blameCommand, logCommand, showCommand, statusCommand } from "./history.js";
import { psCommand } from "./ps.js";
import { repairCommand } from "./repair.js";
import { bgCommand, discardCommand, logsCommand, runsCommand } from "./runs.js";
import { scheduleCommand } from "./schedule.js";
import { compactCommand, modelCommand, newCommand, resumeCommand, sessionsCommand } from "./sessions.js";
import { redoCommand, undoCommand } from "./undo.js";

const COMMAND_LINE = /^\s*\/([a-z]+)(?:\s+|$)/i;

const helpCommand: Command = {
  name: "help",
  usage: "",
  description: "List the commands",
  run: async () => ok(...COMMANDS.flatMap(helpOn)),
};

/** The slash commands, in the order of `/help`. */
export const COMMANDS: readonly Command[] = [
  statusCommand,
  logCommand,
  showCommand,
  blameCommand,
  diffCommand,
  commitCommand,
  undoCommand,
  redoCommand,
  claimCommand,
  disownCommand,
  restoreCommand,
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

/** The name of the slash command on a line, in lower case, whether or not there is such a command. */
export function commandName(line: string): string | undefined {
  return COMMAND_LINE.exec(line)?.[1]?.toLowerCase();
}

/** Runs a slash command. Never throws. */
export async function runCommand(line: string, context: CommandContext): Promise<CommandResult> {
  const name = commandName(line) ?? "";
  const command = COMMANDS.find((known) => known.name === name);
  if (!command) return failed(`There is no command /${name}. /help lists them.`);

  const { redact } = context.conversation;
  const { conversation, ...shown } = await command
    .run(line.replace(COMMAND_LINE, "").trimEnd(), context)
    .catch((error) => failed(context.signal?.aborted ? `/${name} was stopped.` : messageOf(error)));
  // Every string in the result, at any depth, may hold a key.
  const json = JSON.stringify(shown, (_key, value) => (typeof value === "string" ? redact(value) : value));
  return { ...JSON.parse(json), ...(conversation && { conversation }) };
}

function helpOn({ name, usage, description }: Command): string[] {
  return [`/${name.padEnd(9)} ${description}`, usage && `${" ".repeat(13)}/${name} ${usage}`];
}
