import type { Turn } from "@handrail/commit-guard";
import type { Line } from "@handrail/review";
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
  /** `text` again, with the style of each line. */
  lines?: Line[];
  /** What a command about the agent's changes found or did, as `handrail --json` prints it. */
  data?: object;
  /** The turns that it shows, for an app that offers to act on them. */
  turns?: Turn[];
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

type Sentence = string | false | undefined;

/** A success, with the lines that are given. */
export function ok(...lines: Sentence[]): CommandResult {
  return { status: "ok", text: lines.filter(Boolean).join("\n") };
}

/** A failure, with the lines that are given. */
export function failed(...lines: Sentence[]): CommandResult {
  return { ...ok(...lines), status: "error" };
}
