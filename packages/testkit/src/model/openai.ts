import { type Content, type HistoryItem, textOf, type Wire } from "./exchange.js";

type Item =
  | { type?: "message"; role: "system" | "developer" | "user" | "assistant"; content: Content }
  | { type: "reasoning"; summary: Content }
  | { type: "function_call"; call_id: string; name: string }
  | { type: "function_call_output"; call_id: string; output: Content }
  | { type: "item_reference"; id: string };

export const openai: Wire = {
  format: "openai",
  path: /^\/v1\/responses$/,
  read(body) {
    const { input, tools = [] } = body as { input: Item[]; tools?: { name: string }[] };
    let system = "";
    const history: HistoryItem[] = [];
    for (const item of input) {
      if (item.type === "item_reference") throw new Error(`Item with id '${item.id}' not found.`);
      if (item.type === "reasoning") history.push({ kind: "reasoning", text: textOf(item.summary) });
      else if (item.type === "function_call")
        history.push({ kind: "call", id: item.call_id, name: item.name });
      else if (item.type === "function_call_output") {
        history.push({ kind: "result", id: item.call_id, text: textOf(item.output) });
      } else if (item.role === "system" || item.role === "developer") system += textOf(item.content);
      else history.push({ kind: item.role, text: textOf(item.content) });
    }
    return { system, history, tools: tools.map(({ name }) => name) };
  },
  write({ chunks, reasoning, calls, inputTokens, outputTokens, tooLong }) {
    const content: object[] = [
      { type: "response.created", response: { id: "resp_1", created_at: 0, model: "m" } },
    ];
    let index = 0;
    const addItem = (fields: object, deltas: object[]): void => {
      const item = { id: `item_${index}`, ...fields };
      content.push(
        { type: "response.output_item.added", output_index: index, item },
        ...deltas.map((delta) => ({ ...delta, item_id: item.id, output_index: index })),
        { type: "response.output_item.done", output_index: index++, item: { ...item, status: "completed" } },
      );
    };
    if (reasoning !== undefined) {
      addItem({ type: "reasoning", encrypted_content: "sealed" }, [
        { type: "response.reasoning_summary_text.delta", summary_index: 0, delta: reasoning },
      ]);
    }
    const texts = chunks.map((delta) => ({ type: "response.output_text.delta", delta }));
    if (texts.length > 0) addItem({ type: "message" }, texts);
    for (const { id, name, json } of calls)
      addItem({ type: "function_call", call_id: id, name, arguments: json }, []);
    const usage = { input_tokens: inputTokens, output_tokens: outputTokens };
    const end = tooLong
      ? {
          type: "response.incomplete",
          response: { usage, incomplete_details: { reason: "max_output_tokens" } },
        }
      : { type: "response.completed", response: { usage } };
    return { content, finish: [end] };
  },
};
