import { type Content, type HistoryItem, textOf, type Wire } from "./exchange.js";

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

export const compatible: Wire = {
  format: "compatible",
  path: "/v1/chat/completions",
  read(body) {
    const { messages, tools = [] } = body as {
      messages: Message[];
      tools?: { function: { name: string } }[];
    };
    return {
      system: textOf(messages.find(({ role }) => role === "system")?.content),
      history: messages.flatMap(readMessage),
      tools: tools.map((tool) => tool.function.name),
    };
  },
  write({ chunks, reasoning, calls, inputTokens, outputTokens, tooLong }) {
    const deltas = [
      { role: "assistant", reasoning_content: reasoning },
      ...chunks.map((content) => ({ content })),
      ...calls.map(({ id, name, json }, index) => ({
        tool_calls: [{ index, id, type: "function", function: { name, arguments: json } }],
      })),
    ];
    return {
      content: deltas.map((delta) => ({ choices: [{ index: 0, delta }] })),
      finish: [
        {
          choices: [
            {
              index: 0,
              delta: {},
              finish_reason: tooLong ? "length" : calls.length > 0 ? "tool_calls" : "stop",
            },
          ],
        },
        { choices: [], usage: { prompt_tokens: inputTokens, completion_tokens: outputTokens } },
        "[DONE]",
      ],
    };
  },
};
