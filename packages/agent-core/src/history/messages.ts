import type { ModelMessage, ToolCallPart, ToolModelMessage, ToolResultPart } from "ai";

/** The result of a call that a crash left without one. */
export const INTERRUPTED =
  "This call was interrupted, effects unknown: it may have run in full, in part or not at all. Check before you repeat it.";

/** Without it, a request that was stopped before its answer would reach the model as part of the next. */
export const UNFINISHED =
  "The turn above ended early. Do not go on with it unless the next message asks for that.";

const NOTE_START = "<handrail-note>\n";

/** What the person wrote. */
export function userMessage(text: string): ModelMessage {
  return { role: "user", content: text };
}

/** Something that the model should know and that the person did not type. */
export function noteMessage(text: string): ModelMessage {
  return userMessage(`${NOTE_START}${text}\n</handrail-note>`);
}

/** Whether a message came from {@link noteMessage}. */
export function isNote(message: ModelMessage): boolean {
  return message.role === "user" && textOf(message).startsWith(NOTE_START);
}

/** The result of one tool call. */
export function resultMessage(
  { toolCallId, toolName }: Pick<ToolCallPart, "toolCallId" | "toolName">,
  type: "text" | "error-text",
  value: string,
): ToolModelMessage {
  return { role: "tool", content: [{ type: "tool-result", toolCallId, toolName, output: { type, value } }] };
}

/** The tool calls in a message. */
export function callsOf(message: ModelMessage | undefined): ToolCallPart[] {
  if (message?.role !== "assistant" || typeof message.content === "string") return [];
  return message.content.filter((part) => part.type === "tool-call");
}

/** The tool results in a message. */
export function resultsOf(message: ModelMessage): ToolResultPart[] {
  return message.role === "tool" ? message.content.filter((part) => part.type === "tool-result") : [];
}

/** A message's text, without its reasoning and calls. */
export function textOf({ content }: ModelMessage): string {
  if (typeof content === "string") return content;
  return content.map((part) => (part.type === "text" ? part.text : "")).join("");
}

/** Pairs the calls of `messages[index]` with the results that follow it. Some servers give two calls one id. */
export function pairedCalls(
  messages: readonly ModelMessage[],
  index: number,
): { call: ToolCallPart; result: ToolResultPart | undefined }[] {
  const results: ToolResultPart[] = [];
  for (let next = index + 1, message = messages[next]; message?.role === "tool"; message = messages[++next]) {
    results.push(...resultsOf(message));
  }
  return callsOf(messages[index]).map((call) => {
    const at = results.findIndex(({ toolCallId }) => toolCallId === call.toolCallId);
    return { call, result: at < 0 ? undefined : results.splice(at, 1)[0] };
  });
}

/** The calls at the end of a history that have no result. */
export function unansweredCalls(messages: readonly ModelMessage[]): ToolCallPart[] {
  const last = messages.findLastIndex(({ role }) => role !== "tool");
  return pairedCalls(messages, last).flatMap(({ call, result }) => (result ? [] : [call]));
}

/** Whether the last turn was stopped, failed or died before the model's last answer. */
export function endsMidTurn(messages: readonly ModelMessage[]): boolean {
  const last = messages.findLast((message) => !isNote(message));
  return last !== undefined && last.role !== "assistant";
}
