import type { Call } from "../model/wires.js";

/** Where an agent runs. */
export interface Setting {
  repo: string;
  /** The scripted model's address. */
  url: string;
  /** Where an agent may keep what it unpacks, from one test to the next. */
  cache: string;
}

/** How to install one real agent, point it at the scripted model, and spell its tool calls. */
export interface Agent {
  /** Its npm packages, with their versions. */
  packages: string[];
  /** Below `node_modules`. */
  bin: string;
  needsNode?: number;
  /** Files for its home folder, and its environment. */
  configure(setting: Setting): { files: Record<string, object | string>; env: Record<string, string> };
  /** Its arguments for one prompt with all tools allowed. */
  headless(prompt: string, resume: boolean): string[];
  /** Its arguments for a session that asks before each tool, and what it then shows. */
  interactive?: { args(prompt: string): string[]; env?: Record<string, string>; question: RegExp };
  /** The calls that replace a line; the last is the edit itself. */
  edit(path: string, from: string, to: string): Call[];
  write(path: string, content: string): Call;
  shell(command: string, folder?: string): Call;
  /** A command that goes on after its call has returned. */
  background?(command: string): Call;
  /** The calls that run a sub-agent to its end, and those with which it ends. */
  subagent?: { start(prompt: string): Call[]; end?: Call[] };
}

/** A tool call. */
export function call(name: string, args: object | string, namespace?: string): Call {
  return { name, args, namespace };
}
