import { type Content, type HistoryItem, textOf, type Wire } from "./exchange.js";

type Block =
  | { type: "text"; text: string }
  | { type: "thinking"; thinking: string }
  | { type: "tool_use"; id: string; name: string }
  | { type: "tool_result"; tool_use_id: string; content: Content };

interface Body {
  system?: Content;
  messages: { role: "user" | "assistant"; content: Block[] }[];
  tools?: { name: string }[];
}

function readBlock(role: "user" | "assistant", block: Block): HistoryItem {
  switch (block.type) {
    case "text":
      return { kind: role, text: block.text };
    case "thinking":
      return { kind: "reasoning", text: block.thinking };
    case "tool_use":
      return { kind: "call", id: block.id, name: block.name };
    case "tool_result":
      return { kind: "result", id: block.tool_use_id, text: textOf(block.content) };
  }
}

export const anthropic: Wire = {
  format: "anthropic",
  path: /^\/v1\/messages$/,
  read(body) {
    const { system, messages, tools = [] } = body as Body;
    const history = messages.flatMap(({ role, content }) =>
      content.length === 0 ? [{ kind: role, text: "" }] : content.map((block) => readBlock(role, block)),
    );
    return { system: textOf(system), history, tools: tools.map(({ name }) => name) };
  },
  write({ chunks, reasoning, calls, inputTokens, outputTokens, tooLong }) {
    const usage = { input_tokens: inputTokens, output_tokens: 0 };
    const content: object[] = [{ type: "message_start", message: { id: "msg_1", role: "assistant", usage } }];
    let index = 0;
    const addBlock = (start: object, deltas: object[]): void => {
      content.push(
        { type: "content_block_start", index, content_block: start },
        ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
        { type: "content_block_stop", index: index++ },
      );
    };
    if (reasoning !== undefined) {
      addBlock({ type: "thinking", thinking: "" }, [
        { type: "thinking_delta", thinking: reasoning },
        { type: "signature_delta", signature: "signed" },
      ]);
    }
    const texts = chunks.map((text) => ({ type: "text_delta", text }));
    if (texts.length > 0) addBlock({ type: "text", text: "" }, texts);
    for (const { id, name, json } of calls) {
      addBlock({ type: "tool_use", id, name, input: {} }, [{ type: "input_json_delta", partial_json: json }]);
    }
    const delta = { stop_reason: tooLong ? "max_tokens" : calls.length > 0 ? "tool_use" : "end_turn" };
    return {
      content,
      finish: [
        { type: "message_delta", delta, usage: { output_tokens: outputTokens } },
        { type: "message_stop" },
      ],
    };
  },
};
