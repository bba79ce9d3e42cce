import type { Approver, ToolContext, ToolResult } from "../tools/tool.js";

interface ToolEvent {
  id: string;
  tool: string;
  /** The call in one line. */
  description: string;
}

/** What happens during a turn or a command, for an app to show. */
export type AgentEvent =
  | { type: "text"; text: string }
  | ({ type: "tool-start" } & ToolEvent)
  | ({ type: "tool-end"; result: ToolResult } & ToolEvent)
  | { type: "notice"; text: string };

/** How a turn reaches the person. */
export interface TurnIo {
  signal?: AbortSignal;
  onEvent?: (event: AgentEvent) => void;
  approve: Approver;
  /** Gets the output of the running command as it comes, with keys hidden. */
  onOutput?: (text: string) => void;
  /** Files that the file tools refuse to write in this turn. */
  forbids?: ToolContext["forbids"];
  /** Hands over what the person has written since the last call of it. Asked before each tool call. */
  takeMessages?: () => Promise<string[]>;
}

/** Tokens, summed over a turn's requests. */
export interface Usage {
  inputTokens: number;
  /** The part of `inputTokens` that came from the provider's cache. */
  cachedTokens: number;
  outputTokens: number;
}

/** How a turn ended. All that it did is stored, whatever the status. */
export interface TurnResult {
  status: "done" | "aborted" | "step-limit" | "failed";
  /** The model's last words. */
  text: string;
  /** For "failed" and "step-limit": one line with the cause and what to do. */
  error?: string;
  usage: Usage;
  /** The files that the turn's tools changed. */
  changed: string[];
}
