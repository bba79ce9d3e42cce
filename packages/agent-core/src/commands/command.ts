import type { Agent } from "../agent.js";
import type { Conversation } from "../conversation.js";
import type { TurnIo } from "../turn/events.js";

/** What a slash command acts on. */
export interface CommandContext extends TurnIo {
  agent: Agent;
  conversation: Conversation;
}

/** What a slash command has to show. */
export interface CommandResult {
  status: "ok" | "error";
  text: string;
  /** A unified diff, to show with the text. */
  diff?: string;
  /** The conversation to go on in. The old one is closed. */
  conversation?: Conversation;
}

/** One slash command. */
export interface Command {
  /** Without the slash. */
  name: string;
  /** Its arguments. */
  usage: string;
  description: string;
  /** What it throws is shown as an error. */
  run(argument: string, context: CommandContext): Promise<CommandResult>;
}

type Line = string | false | undefined;

export function ok(...lines: Line[]): CommandResult {
  return { status: "ok", text: lines.filter(Boolean).join("\n") };
}

export function failed(...lines: Line[]): CommandResult {
  return { ...ok(...lines), status: "error" };
}
