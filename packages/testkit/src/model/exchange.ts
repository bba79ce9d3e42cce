/** The wire formats: Anthropic's messages, OpenAI's responses, and chat completions. */
export const WIRE_FORMATS = ["anthropic", "openai", "compatible"] as const;
/** One of those, or Gemini's own, which has no malformed calls and no empty reasoning. */
export type WireFormat = (typeof WIRE_FORMATS)[number] | "google";

/** One piece of a request's history, the same for every wire format. */
export type HistoryItem =
  | { kind: "user" | "assistant" | "reasoning"; text: string }
  | { kind: "call"; id: string; name: string }
  | { kind: "result"; id: string; text: string };

export interface Conversation {
  system: string;
  history: HistoryItem[];
  /** The names of the tools on offer. */
  tools: string[];
}

export interface ModelRequest extends Conversation {
  format: WireFormat;
  apiKey: string | undefined;
  body: Record<string, unknown>;
  /** The text of the last user message. */
  prompt: string;
  /** The tool results since then. */
  results: string[];
  /** How many replies with tool calls have come since then: 0 for a turn's first request. */
  step: number;
}

export interface Answer {
  text?: string;
  reasoning?: string;
  /** A string `input` is sent as it is, so it can be malformed. */
  calls?: { name: string; input: unknown; id?: string }[];
  /** Default: a quarter of the request's bytes. */
  inputTokens?: number;
  /** Finishes the stream as an answer that reached the length limit. */
  tooLong?: boolean;
  /** Finishes the stream with this reason, in chat completions and Gemini's format. */
  finishReason?: string;
  /** Instead of finishing the stream: sends this event, such as an error. */
  lastEvent?: object;
  /** Instead of finishing the stream: reset the connection, end the body early, or go silent. */
  fault?: "reset" | "cut" | "stall";
}

export interface Refusal {
  status: number;
  message: string;
  headers?: Record<string, string>;
  /** Replaces the server's own shape of an error. A string is sent as it is. */
  body?: unknown;
}

export type ModelReply = Answer | Refusal;

export interface Call {
  id: string;
  name: string;
  json: string;
}

/** An answer with its blanks filled in. */
export interface Streamed {
  chunks: string[];
  reasoning: string | undefined;
  calls: Call[];
  inputTokens: number;
  outputTokens: number;
  tooLong: boolean;
  finishReason: string | undefined;
}

export interface Wire {
  format: WireFormat;
  path: RegExp;
  read(body: unknown): Conversation;
  /** The events that carry the content, and those that finish the stream. */
  write(answer: Streamed): { content: object[]; finish: (object | string)[] };
}

export type Content = string | { text?: string }[] | null | undefined;

export function textOf(content: Content): string {
  return typeof content === "string" ? content : (content ?? []).map((part) => part.text ?? "").join("\n");
}
