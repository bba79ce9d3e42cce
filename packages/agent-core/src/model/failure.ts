import { APICallError, RetryError, TypeValidationError } from "ai";
import type { Model } from "./model.js";
import { NoStreamError } from "./no-stream.js";
import { wordsOf } from "./server-words.js";
import { SilenceError } from "./silence.js";

/** A request that failed. The message is one line with the cause and what to do. */
export class ModelFailure extends Error {
  constructor(
    /** Sending less can cure "overflow" and "stale-reasoning", waiting "overloaded", and a quirk "rejected". */
    readonly kind: "overflow" | "stale-reasoning" | "overloaded" | "rejected" | "other",
    message: string,
    /** What the server said, in full. */
    readonly words: string,
    cause: unknown,
  ) {
    super(message, { cause });
  }
}

// Servers have no error class for these, only their wording.
const OVERFLOW = {
  Anthropic: /prompt is too long|exceed context limit/i,
  Bedrock: /input is too long/i,
  Gemini: /input token count.*exceeds the maximum/i,
  "Groq, Cerebras": /reduce the length of the messages/i,
  Kimi: /exceeded model token limit/i,
  "llama.cpp": /exceeds the available context size/i,
  "LM Studio": /greater than the context length|context length of only|context size has been exceeded/i,
  Ollama: /exceeds the context length|exceeded max context length/i,
  OpenAI: /exceeds the context window|context[_ ]length[_ ]exceeded/i,
  "OpenRouter, DeepSeek, Mistral, vLLM": /maximum (context|model) length/i,
  SGLang: /longer than the model's context length/i,
  xAI: /maximum prompt length/i,
};
const STALE_REASONING =
  /bound to a different conversation|invalid `?signature`? in `?thinking|invalid_encrypted_content|(corrupted|invalid) thought.signature|thought.signature is not valid/i;
const OVERLOAD =
  /overload|insufficient_system_resource|server_error|unavailable|rate.?limit|at capacity|"code":"?(429|5\d\d)\b/i;

const LONGEST_DETAIL = 500;

const BY_STATUS: Record<number, [what: string, advice: string]> = {
  401: ["rejected the key", "Check AI_API_KEY."],
  402: ["wants payment", "Check the account's credit."],
  403: ["refused access", "Check that the key may use this model."],
  404: ["has no such model or address", "Check AI_MODEL, and AI_BASE_URL if it is set: most end in /v1."],
  429: ["is limiting the rate", "Wait a little and try again, or check the account's quota."],
};

/** For any other rejection, by the server's words. Gemini and xAI answer a wrong key with 400. */
const ADVICE: [RegExp, string][] = [
  [/api.?key/i, "Check AI_API_KEY."],
  [/max_?(output_?|completion_)?tokens/i, "Check AI_MAX_OUTPUT_TOKENS."],
  [/\bmodel\b/i, "Check AI_MODEL."],
];

/** Turns whatever the SDK gave or threw into a ModelFailure. */
export function explainFailure(thrown: unknown, { server, proxyVariable }: Model): ModelFailure {
  const error = RetryError.isInstance(thrown) ? thrown.lastError : thrown;
  const call = APICallError.isInstance(error) ? error : undefined;
  const status = call?.statusCode;
  const isRefusal = status !== undefined && status >= 300;
  const causes = causesOf(error);
  const body = isRefusal ? call?.responseBody : dataOf(causes.at(-1));
  const words = wordsOf(body).trim() || wordsOf(causes.at(-1));
  const wording = `${words} ${JSON.stringify(body)}`;
  const detail = oneLine(words);
  const failure = (kind: ModelFailure["kind"], what: string, advice: string): ModelFailure =>
    new ModelFailure(kind, `The model server at ${server} ${what}. ${advice}`, words, error);

  if (status === 413 || (status !== 429 && Object.values(OVERFLOW).some((known) => known.test(wording)))) {
    const advice = "Send a shorter prompt, or lower AI_CONTEXT_LIMIT.";
    return failure("overflow", `found the request too long (${detail})`, advice);
  }
  if (STALE_REASONING.test(wording))
    return failure(
      "stale-reasoning",
      `rejected the earlier reasoning (${detail})`,
      "Start a new conversation.",
    );
  if (causes.some((cause) => cause instanceof SilenceError))
    return failure(
      "other",
      `stalled: it ${detail}`,
      "Try again, or raise AI_STALL_SECONDS for a slow model.",
    );
  if (causes.some((cause) => cause instanceof NoStreamError) && !OVERLOAD.test(wording))
    return failure("other", `sent no answer (${detail})`, "Check AI_BASE_URL if it is set: most end in /v1.");
  if (call && status === undefined) {
    const settings = proxyVariable ? `, AI_BASE_URL and ${proxyVariable}` : " and AI_BASE_URL";
    return failure("other", `cannot be reached (${detail})`, `Check the network${settings}.`);
  }
  if (!isRefusal)
    return failure(
      OVERLOAD.test(wording) ? "overloaded" : "other",
      `broke off its answer (${detail})`,
      "Try again.",
    );

  const known = BY_STATUS[status] ?? (status >= 500 ? ["failed", "Try again later."] : undefined);
  // The SDK tries again by itself, unless the answer had begun.
  const kind = call?.isRetryable && error === thrown ? "overloaded" : "other";
  if (known) return failure(kind, `${known[0]} (${status}: ${detail})`, known[1]);
  const advice =
    ADVICE.find(([about]) => about.test(words))?.[1] ?? "If it does so again, start a new conversation.";
  return failure("rejected", `rejected the request (${status}: ${detail})`, advice);
}

function causesOf(error: unknown): unknown[] {
  const inner =
    error instanceof AggregateError ? error.errors[0] : error instanceof Error ? error.cause : undefined;
  // The cause of a TypeValidationError is only the list of what the SDK had expected.
  return inner === undefined || TypeValidationError.isInstance(error) ? [error] : [error, ...causesOf(inner)];
}

/** An error inside a stream arrives as the server's own JSON, or wrapped if the SDK does not know its shape. */
function dataOf(error: unknown): unknown {
  if (TypeValidationError.isInstance(error)) return error.value;
  return error instanceof Error ? error.message : error;
}

function oneLine(text: string): string {
  const line = text.replace(/\s+/g, " ").trim();
  // Cutting between words cannot leave half of a key, which redaction would miss.
  return line.length <= LONGEST_DETAIL ? line : line.slice(0, LONGEST_DETAIL).replace(/\S*$/, "…");
}
