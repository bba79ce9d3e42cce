import type { Payload } from "./payload.js";

/** A call of a tool that can change files. */
export interface ToolCall {
  /** The same before and after the call. */
  key: string;
  /** Set for a shell tool. */
  shell?: { command: string; cwd: string };
  /** The absolute paths that a file tool names. Without them, the call may change anything. */
  paths?: string[];
}

/** What a host's payload means to us. A turn boundary is a new prompt, or the end of the answer to one. */
export type HookEvent = { session: string | undefined; cwd: string } & (
  | { type: "turn-boundary" }
  | { type: "before-tool" | "after-tool"; call: ToolCall }
);

/** Where a host keeps its hooks, and in which shape. */
export interface HostSettings {
  /** Below the project or the home folder. */
  file: string;
  /** Top-level keys without which the host rejects the file. */
  required?: Record<string, unknown>;
  /** The events that call us, each with the tools that it is limited to. */
  events: Record<string, { matcher?: string }>;
  /** One item of an event's list. */
  entry(command: string, matcher: string | undefined): object;
  /** What the user must still do after `install`. */
  nextStep: string;
}

/** All that differs between agents that run command hooks. */
export interface Host {
  title: string;
  settings: HostSettings;
  /** Null for an event or a tool that is none of our business. */
  read(payload: Payload): HookEvent | null;
  /** The reply that blocks a tool call. */
  deny(reason: string): object;
  /** The reply that leaves the decision to the host, or null to say nothing. */
  noObjection(payload: Payload): object | null;
}

/** How long a host is told to wait for a hook. */
export const HOOK_TIMEOUT_SECONDS = 60;

/** An entry in the shape that Claude Code, Codex and Gemini share. */
export function matcherGroup(timeout: number): HostSettings["entry"] {
  return (command, matcher) => ({ matcher, hooks: [{ type: "command", command, timeout }] });
}
