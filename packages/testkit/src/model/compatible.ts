import { type Content, type HistoryItem, textOf, type Wire } from "./exchange.js";
import type { Dialect } from "./makers.js";

interface Message {
  role: "system" | "user" | "assistant" | "tool";
  content: Content;
  reasoning_content?: string;
  tool_call_id: string;
  tool_calls?: { id: string; function: { name: string } }[];
}

function readMessage({ role, content, reasoning_content, tool_call_id, tool_calls }: Message): HistoryItem[] {
  const text = textOf(content);
  if (role === "system") return [];
  if (role === "tool") return [{ kind: "result", id: tool_call_id, text }];
  return [
    ...(reasoning_content ? [{ kind: "reasoning", text: reasoning_content } as const] : []),
    ...(text || !tool_calls ? [{ kind: role, text }] : []),
    ...(tool_calls ?? []).map((call) => ({ kind: "call", id: call.id, name: call.function.name }) as const),
  ];
}

/** Chat completions, as one maker speaks them. */
export const compatible = ({ check, report, sign, think }: Dialect): Wire => ({
  format: "compatible",
  path: /^\/v1\/chat\/completions$/,
  read(body) {
    const { messages, tools = [] } = body as {
      messages: Message[];
      tools?: { function: { name: string } }[];
    };
    check?.(messages);
    return {
      system: textOf(messages.find(({ role }) => role === "system")?.content),
      history: messages.flatMap(readMessage),
      tools: tools.map((tool) => tool.function.name),
    };
  },
  write({ chunks, reasoning, calls, inputTokens, outputTokens, tooLong, finishReason }) {
    const usage = {
      prompt_tokens: inputTokens,
      completion_tokens: outputTokens,
      total_tokens: inputTokens + outputTokens,
    };
    const deltas = [
      { role: "assistant" },
      ...(reasoning === undefined ? [] : (think?.(reasoning) ?? [{ reasoning_content: reasoning }])),
      ...chunks.map((content) => ({ content })),
      ...calls.map((call, index) => {
        const { id, name, json } = call;
        const fields = { index, id, type: "function", function: { name, arguments: json } };
        return { tool_calls: [{ ...fields, ...sign?.(call, index) }] };
      }),
    ];
    const reason = finishReason ?? (tooLong ? "length" : calls.length > 0 ? "tool_calls" : "stop");
    const last = { choices: [{ index: 0, delta: {}, finish_reason: reason }] };
    return {
      content: deltas.map((delta) => ({ choices: [{ index: 0, delta }] })),
      finish: [...(report ? [{ ...last, ...report(usage) }] : [last, { choices: [], usage }]), "[DONE]"],
    };
  },
});
