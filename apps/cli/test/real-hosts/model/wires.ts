import { randomUUID } from "node:crypto";

/** A tool call of the model's. With a string for `args`, it is one of OpenAI's free-form tools. */
export interface Call {
  name: string;
  args: object | string;
  namespace?: string;
}

interface Part {
  text?: string;
  encrypted_content?: string;
}

interface Tool {
  name?: string;
  tools?: Tool[];
  functionDeclarations?: unknown[];
}

interface Message {
  role?: string;
  type?: string;
  content?: string | Part[];
  parts?: Part[];
  tools?: Tool[];
}

/** What we read of a request, in any of the formats. */
export interface Body {
  model?: string;
  stream?: boolean;
  tools?: Tool[];
  messages?: Message[];
  input?: Message[];
  contents?: Message[];
  generationConfig?: { responseMimeType?: string };
}

/** A JSON body, or a list of server-sent events. Without calls, the model says that it is done. */
type Wire = (calls: Call[] | undefined, body: Body, url: string) => object | (object | string)[];

const id = (prefix: string): string => `${prefix}_${randomUUID().slice(0, 8)}`;

const anthropic: Wire = (calls, { model, stream }) => {
  const content = calls?.map(({ name, args }) => ({
    type: "tool_use",
    id: id("toolu"),
    name,
    input: args,
  })) ?? [{ type: "text", text: "Done." }];
  const [stop_reason, usage] = [calls ? "tool_use" : "end_turn", { input_tokens: 10, output_tokens: 5 }];
  const message = { id: id("msg"), type: "message", role: "assistant", model, usage };
  if (!stream) return { ...message, content, stop_reason };
  const blocks = content.flatMap((block, index) => {
    const [empty, delta] =
      "input" in block
        ? [{ input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(block.input) }]
        : [{ text: "" }, { type: "text_delta", text: block.text }];
    return [
      { type: "content_block_start", index, content_block: { ...block, ...empty } },
      { type: "content_block_delta", index, delta },
      { type: "content_block_stop", index },
    ];
  });
  return [
    { type: "message_start", message: { ...message, content: [] } },
    ...blocks,
    { type: "message_delta", delta: { stop_reason }, usage },
    { type: "message_stop" },
  ];
};

const responses: Wire = (calls, body) => {
  // Codex's current models have one tool, `exec`, whose JavaScript calls the others.
  const hasExec = toolsOf(body).some(({ tools }) => tools?.some(({ name }) => name === "exec"));
  const script = calls?.map(({ name, args }) => `tools.${name}(${JSON.stringify(args)})`);
  const isScript = hasExec && calls?.every(({ namespace }) => !namespace);
  const sent: Call[] | undefined = isScript
    ? [{ name: "exec", args: `text(await Promise.all([${script}]))` }]
    : calls;
  const items = sent?.map(({ args, ...tool }) =>
    typeof args === "string"
      ? { type: "custom_tool_call", call_id: id("call"), ...tool, input: args }
      : { type: "function_call", call_id: id("call"), ...tool, arguments: JSON.stringify(args) },
  ) ?? [
    { type: "message", role: "assistant", id: id("msg"), content: [{ type: "output_text", text: "Done." }] },
  ];
  const response = { id: id("resp"), usage: { input_tokens: 10, output_tokens: 5, total_tokens: 15 } };
  return [
    { type: "response.created", response },
    ...items.map((item) => ({ type: "response.output_item.done", item })),
    { type: "response.completed", response },
  ];
};

const google: Wire = (calls, { generationConfig }, url) => {
  const text = generationConfig?.responseMimeType === "application/json" ? "{}" : "Done.";
  const parts = calls?.map((functionCall) => ({ functionCall })) ?? [{ text }];
  const answer = {
    candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }],
    usageMetadata: { promptTokenCount: 10, candidatesTokenCount: 5, totalTokenCount: 15 },
  };
  return url.includes(":stream") ? [answer] : answer;
};

const chat: Wire = (calls, { model, stream }) => {
  const tool_calls = calls?.map(({ name, args }, index) => ({
    index,
    id: id("call"),
    type: "function",
    function: { name, arguments: JSON.stringify(args) },
  }));
  const message = { role: "assistant", content: calls ? null : "Done.", tool_calls };
  const top = { id: id("chat"), created: 1, model, object: `chat.completion${stream ? ".chunk" : ""}` };
  const finish_reason = calls ? "tool_calls" : "stop";
  const usage = { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 };
  if (!stream) return { ...top, choices: [{ index: 0, message, finish_reason }], usage };
  return [
    { ...top, choices: [{ index: 0, delta: message }] },
    { ...top, choices: [{ index: 0, delta: {}, finish_reason }], usage },
    "[DONE]",
  ];
};

/** Each format, by the end of its address. */
export const WIRES: [RegExp, Wire][] = [
  [/\/messages(\?|$)/, anthropic],
  [/\/responses(\?|$)/, responses],
  [/:(stream)?generateContent/i, google],
  [/\/chat\/completions/, chat],
];

/** The tools on offer. A request without any asks for a title or a summary. */
export function toolsOf({ tools = [], input = [] }: Body): Tool[] {
  const all = [...tools, ...input.flatMap((message) => message.tools ?? [])];
  return all.filter(({ functionDeclarations }) => functionDeclarations?.length !== 0);
}

/** All that the user, or a parent agent, has said. */
export function userText({ messages, input, contents }: Body): string {
  const said = (messages ?? input ?? contents ?? []).filter(
    ({ role, type }) => role === "user" || type === "agent_message",
  );
  return said
    .flatMap(({ content, parts }) =>
      typeof content === "string"
        ? content
        : (content ?? parts ?? []).map((part) => part.text ?? part.encrypted_content),
    )
    .join("\n");
}
