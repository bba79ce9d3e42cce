import type { AssistantModelMessage, ModelMessage, ToolResultPart } from "ai";
import { INTERRUPTED, noteMessage, pairedCalls, textOf, userMessage } from "./messages.js";

/** Which part of the stored history a request holds. The history itself only ever grows. */
export interface Window {
  /** The first message that is sent. */
  from: number;
  /** Stands in for the messages before it. */
  summary?: string;
  /** The prompt of the turn that was running, if the summary took that in too. */
  runningPrompt?: string;
  /** Reasoning before this message is left out: it is bound to a model, tools or messages that have changed. */
  reasoningFrom: number;
}

const KIMI_ID = /^(functions\.)?[\w-]+:\d+$/;

type AssistantPart = Exclude<AssistantModelMessage["content"], string>[number];

/**
 * The stored history as every provider accepts it: each call directly followed by one result, no blank
 * message, portable call ids, and roles that alternate. As the history grows, the start of this stays the same.
 * With `ownIds`, ids such as `functions.search:0` stay as they are.
 */
export function requestMessages(
  messages: readonly ModelMessage[],
  window: Window,
  { ownIds = false } = {},
): ModelMessage[] {
  const request: ModelMessage[] = [];
  if (window.summary !== undefined)
    request.push(noteMessage(`A summary of the work so far:\n\n${window.summary}`));
  addUserText(request, window.runningPrompt ?? "");
  const portableId = idMaker();

  for (const [offset, message] of messages.slice(window.from).entries()) {
    const index = window.from + offset;
    if (message.role === "user") addUserText(request, textOf(message));
    if (message.role !== "assistant" || request.length === 0) continue;

    const pairs = pairedCalls(messages, index);
    const results: ToolResultPart[] = [];
    const content = sendableParts(message, index >= window.reasoningFrom).map((part) => {
      if (part.type !== "tool-call") return part;
      const toolCallId =
        ownIds && KIMI_ID.test(part.toolCallId) ? part.toolCallId : portableId(part.toolCallId);
      const output = pairs[results.length]?.result?.output ?? { type: "error-text", value: INTERRUPTED };
      results.push({ type: "tool-result", toolCallId, toolName: part.toolName, output });
      return { ...part, toolCallId, input: isObject(part.input) ? part.input : {} };
    });
    if (content.some(({ type }) => type !== "reasoning")) request.push({ role: "assistant", content });
    if (results.length > 0) request.push({ role: "tool", content: results });
  }
  return request;
}

/**
 * Whether these messages keep their reasoning once those before them are summarised. Gemini and OpenRouter want their
 * signatures back, but Claude's are bound to all that came before.
 */
export function outlivesCompaction(kept: readonly ModelMessage[], modelName: string): boolean {
  const isSigned = ({ content }: ModelMessage): boolean =>
    Array.isArray(content) &&
    content.some(
      (part) =>
        "providerOptions" in part && (part.providerOptions?.google ?? part.providerOptions?.compatible),
    );
  return !/claude/i.test(modelName) && kept.some(isSigned);
}

/** The chat templates of some local models refuse two user messages in a row. */
function addUserText(request: ModelMessage[], text: string): void {
  if (text.trim() === "") return;
  const last = request.at(-1);
  if (last?.role === "user") request.splice(-1, 1, userMessage(`${textOf(last)}\n\n${text}`));
  else request.push(userMessage(text));
}

function sendableParts({ content }: AssistantModelMessage, withReasoning: boolean): AssistantPart[] {
  const all: AssistantPart[] = typeof content === "string" ? [{ type: "text", text: content }] : content;
  const parts = all.filter((part) => part.type !== "text" || part.text.trim() !== "");
  if (withReasoning) return parts;
  // Provider options hold item ids and signatures that refer to the reasoning.
  return parts
    .filter(({ type }) => type !== "reasoning")
    .map((part) => ({ ...part, providerOptions: undefined }));
}

/** Anthropic wants ids of few characters, each used once; OpenAI wants short ones. */
function idMaker(): (id: string) => string {
  const used = new Set<string>();
  return (id) => {
    let portable = /^[\w-]{1,64}$/.test(id) ? id : id.replace(/[^\w-]/g, "_").slice(0, 32);
    for (let count = used.size; portable === "" || used.has(portable); count++) portable = `call_${count}`;
    used.add(portable);
    return portable;
  };
}

function isObject(value: unknown): boolean {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
