import { type HistoryItem, textOf, type Wire } from "./exchange.js";
import { checkSignature, signatureOf } from "./makers.js";

interface Part {
  text?: string;
  thought?: true;
  thoughtSignature?: string;
  functionCall?: { id: string; name: string };
  functionResponse?: { id: string; response: { content: string } };
}

interface Body {
  systemInstruction?: { parts: Part[] };
  contents: { role: "user" | "model"; parts: Part[] }[];
  tools?: { functionDeclarations: { name: string }[] }[];
}

function readPart(role: "user" | "model", part: Part): HistoryItem {
  const { text = "", thought, functionCall: call, functionResponse: result } = part;
  if (call) return { kind: "call", id: call.id, name: call.name };
  if (result) return { kind: "result", id: result.id, text: result.response.content };
  return { kind: thought ? "reasoning" : role === "user" ? role : "assistant", text };
}

export const google: Wire = {
  format: "google",
  path: /^\/v1beta\/models\/[^/]+:streamGenerateContent\?alt=sse$/,
  read(body) {
    const { systemInstruction, contents, tools = [] } = body as Body;
    for (const { parts } of contents) {
      const first = parts.find(({ functionCall }) => functionCall);
      if (first?.functionCall) checkSignature(first.functionCall, first.thoughtSignature);
    }
    return {
      system: textOf(systemInstruction?.parts),
      history: contents.flatMap(({ role, parts }) => parts.map((part) => readPart(role, part))),
      tools: tools.flatMap((tool) => tool.functionDeclarations.map(({ name }) => name)),
    };
  },
  write({ chunks, reasoning, calls, inputTokens, outputTokens, tooLong, finishReason }) {
    const parts = [
      ...(reasoning ? [{ text: reasoning, thought: true }] : []),
      ...chunks.map((text) => ({ text })),
      ...calls.map(({ id, name, json }, index) => ({
        functionCall: { id, name, args: JSON.parse(json) },
        thoughtSignature: index === 0 ? signatureOf({ id }) : undefined,
      })),
    ];
    return {
      content: parts.map((part) => ({ candidates: [{ content: { role: "model", parts: [part] } }] })),
      finish: [
        {
          candidates: [{ finishReason: finishReason ?? (tooLong ? "MAX_TOKENS" : "STOP") }],
          usageMetadata: { promptTokenCount: inputTokens, candidatesTokenCount: outputTokens },
        },
      ],
    };
  },
};
