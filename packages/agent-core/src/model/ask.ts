import { setTimeout as delay } from "node:timers/promises";
import { type AssistantModelMessage, jsonSchema, type ModelMessage, streamText, type ToolSet } from "ai";
import type { Usage } from "../turn/events.js";
import { explainFailure } from "./failure.js";
import { type CutShort, readFinish } from "./finish.js";
import type { Model } from "./model.js";
import { wellFormed } from "./well-formed.js";

/** A tool as the model sees it. */
export interface ToolOffer {
  name: string;
  description: string;
  /** JSON Schema. */
  parameters: object;
}

/** A call in an answer. */
export interface ToolCall {
  id: string;
  name: string;
  /** Unchecked: the raw text, if it was not JSON. */
  input: unknown;
}

interface Question {
  system: string | undefined;
  messages: ModelMessage[];
  tools?: readonly ToolOffer[];
  signal: AbortSignal;
  onText?: (text: string) => void;
  /** Gets a line for the person when an answer starts over. The text so far is void. */
  onRetry?: (notice: string) => void;
}

/** One whole answer of the model. */
export interface Answer {
  /** To be stored whole: providers reject reasoning that comes back changed. */
  message: AssistantModelMessage | undefined;
  text: string;
  calls: ToolCall[];
  usage: Usage;
  /** Why the model stopped before it had finished, if it did. */
  cutShortBy: CutShort | undefined;
}

// The SDK prints its warnings straight to the console, in the middle of an app's output.
globalThis.AI_SDK_LOG_WARNINGS = false;

/** The pauses before an answer that an overload broke off is asked for again. */
const RETRY_SECONDS = [1, 3];

/** Gets one streamed answer. It runs no tool, so each call can be stored first. Throws a ModelFailure. */
export async function ask(model: Model, question: Question): Promise<Answer> {
  const { signal, onRetry } = question;
  for (let retries = 0; ; retries++) {
    try {
      return await streamAnswer(model, question);
    } catch (error) {
      signal.throwIfAborted();
      const failure = explainFailure(error, model);
      const seconds = failure.kind === "overloaded" ? RETRY_SECONDS[retries] : undefined;
      if (seconds === undefined) throw failure;
      onRetry?.(`The model server at ${model.server} is overloaded. The answer starts over in ${seconds} s.`);
      await delay(seconds * 1000, undefined, { signal }).catch(() => signal.throwIfAborted());
    }
  }
}

async function streamAnswer(
  model: Model,
  { system, messages, tools, signal, onText }: Question,
): Promise<Answer> {
  const givenUp = new AbortController();
  const stream = streamText({
    model: await model.language,
    maxOutputTokens: model.outputLimit,
    providerOptions: model.providerOptions,
    system: wellFormed(system),
    messages: wellFormed(messages),
    tools: tools && toolSet(tools, model),
    abortSignal: AbortSignal.any([signal, givenUp.signal]),
    // The same error arrives as a part below; by default it would be printed as well.
    onError: () => {},
  });

  for await (const part of stream.fullStream) {
    if (part.type === "error") {
      // The server may keep the connection open, and go on writing at the person's cost.
      givenUp.abort();
      throw part.error;
    }
    if (part.type === "text-delta") onText?.(part.text);
  }
  signal.throwIfAborted();

  const [step] = await stream.steps;
  const finish = step && readFinish(step.finishReason, step.rawFinishReason);
  if (!step || finish === "failed") {
    const reason = [step?.rawFinishReason, step?.providerMetadata?.google?.finishMessage].filter(Boolean);
    throw new Error(reason.length > 0 ? `it ended with ${reason.join(": ")}` : "the stream ended early");
  }
  const { inputTokens = 0, outputTokens = 0, inputTokenDetails } = step.usage;
  return {
    message: step.response.messages.find((message) => message.role === "assistant"),
    text: step.text,
    calls: step.toolCalls.map(({ toolCallId, toolName, input }) => ({
      id: toolCallId,
      name: toolName,
      input,
    })),
    usage: { inputTokens, outputTokens, cachedTokens: inputTokenDetails.cacheReadTokens ?? 0 },
    cutShortBy: finish,
  };
}

function toolSet(tools: readonly ToolOffer[], { strictTools }: Model): ToolSet {
  return Object.fromEntries(
    tools.map(({ name, description, parameters }) => [
      name,
      { description, inputSchema: jsonSchema(parameters), strict: strictTools },
    ]),
  );
}
