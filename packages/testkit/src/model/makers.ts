import type { Call } from "./exchange.js";

interface Message {
  role: string;
  reasoning_content?: string;
  reasoning_details?: { text?: string; signature?: string }[];
  tool_calls?: { id: string; extra_content?: { google?: { thought_signature?: string } } }[];
}

/** How one maker's chat completions differ from the plain format. All is from their docs and users' reports. */
export interface Dialect {
  /** Throws what the server would answer 400 for. */
  check?(messages: Message[]): void;
  /** The deltas that carry an answer's reasoning. Default: `reasoning_content`. */
  think?(reasoning: string): object[];
  /** Fields that it adds to a call. */
  sign?(call: Call, index: number): object;
  /** The fields that carry the usage in the finishing chunk. Default: a chunk of its own. */
  report?(usage: object): object;
  callId?(name: string, count: number): string;
  errorBody?(status: number, message: string): unknown;
}

/** The signature that Gemini gives the first call of an answer. */
export const signatureOf = ({ id }: Pick<Call, "id">): string => `signed:${id}`;

/** Throws unless a signature is the call's own, or Google's stand-in for a lost one. */
export function checkSignature(call: { id: string }, signature: string | undefined): void {
  refuseIf(!signature, "Function call is missing a thought_signature in functionCall parts.");
  const valid = [signatureOf(call), "skip_thought_signature_validator"];
  refuseIf(!valid.includes(signature ?? ""), "Corrupted thought signature.");
}

const withoutReasoningContent: Dialect = {
  think: (reasoning) => [{ reasoning }],
  check(messages) {
    const at = messages.findIndex((message) => "reasoning_content" in message);
    refuseIf(at >= 0, `'messages.${at}' : property 'reasoning_content' is unsupported`);
  },
};

const DIALECTS = {
  gemini: {
    think: () => [],
    sign: (call, index) =>
      index === 0 ? { extra_content: { google: { thought_signature: signatureOf(call) } } } : {},
    check(messages) {
      for (const first of messages.flatMap(({ tool_calls }) => tool_calls?.[0] ?? []))
        checkSignature(first, first.extra_content?.google?.thought_signature);
    },
    errorBody: (code, message) => [{ error: { code, message, status: "INVALID_ARGUMENT" } }],
  },
  deepseek: {
    check: (messages) =>
      refuseIf(
        messages.some(({ tool_calls, reasoning_content }) => tool_calls && !reasoning_content),
        "The `reasoning_content` in the thinking mode must be passed back to the API.",
      ),
  },
  groq: { ...withoutReasoningContent, report: (usage) => ({ x_groq: { usage } }) },
  cerebras: {
    ...withoutReasoningContent,
    errorBody: (_status, message) => ({ message, type: "invalid_request_error", code: "wrong_api_format" }),
  },
  mistral: {
    report: (usage) => ({ usage }),
    think: (text) => [{ content: [{ type: "thinking", thinking: [{ type: "text", text }] }] }],
    callId: (_name, count) => `c${String(count).padStart(8, "0")}`,
    check(messages) {
      for (const [at, { role, tool_calls = [], reasoning_content }] of messages.entries()) {
        refuseIf(
          role === "user" && messages[at - 1]?.role === "tool",
          "Unexpected role 'user' after role 'tool'",
        );
        refuseIf(reasoning_content !== undefined, "reasoning_content: Extra inputs are not permitted");
        for (const { id } of tool_calls)
          refuseIf(
            !/^[a-z\d]{9}$/i.test(id),
            `Tool call id was ${id} but must be a-z, A-Z, 0-9, with a length of 9.`,
          );
      }
    },
    errorBody: (_status, message) => ({
      object: "error",
      message,
      type: "invalid_request_error",
      param: null,
      code: null,
    }),
  },
  openrouter: {
    think(reasoning) {
      const detail = { type: "reasoning.text", index: 0 };
      const pieces = [reasoning.slice(0, 1), reasoning.slice(1)];
      return [
        ...pieces.map((text) => ({ reasoning: text, reasoning_details: [{ ...detail, text }] })),
        { reasoning_details: [{ ...detail, signature: `signed:${reasoning}` }] },
      ];
    },
    check(messages) {
      for (const { tool_calls, reasoning_details: details = [] } of messages) {
        refuseIf(
          tool_calls !== undefined && details.length === 0,
          "Reasoning details must be preserved in each request.",
        );
        refuseIf(
          details.some(({ text, signature }) => signature !== `signed:${text}`),
          "Invalid `signature` in `thinking` block",
        );
      }
    },
    errorBody: (code, message) => ({
      error: {
        code,
        message: "Provider returned error",
        metadata: { raw: JSON.stringify({ error: { message } }) },
      },
    }),
  },
  kimi: {
    // It counts from 0 in each answer, so ids come again.
    callId: (name) => `functions.${name}:0`,
    check(messages) {
      for (const { id } of messages.flatMap(({ tool_calls = [] }) => tool_calls))
        refuseIf(!/^functions\.\w+:\d+$/.test(id), `The call id ${id} is not the model's own.`);
    },
  },
  ollama: { think: (reasoning) => [{ reasoning }], errorBody: (_status, error) => ({ error }) },
} satisfies Record<string, Dialect>;

/** The makers whose chat completions have rules of their own. */
export type Maker = keyof typeof DIALECTS;

export function dialectOf(maker: Maker | undefined): Dialect {
  return maker ? DIALECTS[maker] : {};
}

function refuseIf(isBroken: boolean, words: string): void {
  if (isBroken) throw new Error(words);
}
