import { type AssistantModelMessage, jsonSchema, type ModelMessage, streamText, type ToolSet } from "ai";
import type { Usage } from "../turn/events.js";
import { explainFailure } from "./failure.js";
import type { Model } from "./model.js";

/** A tool as the model sees it. */
export interface ToolOffer {
  name: string;
  description: string;
  /** JSON Schema. */
  parameters: object;
}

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
}

export interface Answer {
  /** To be stored whole: providers reject reasoning that comes back changed. */
  message: AssistantModelMessage | undefined;
  text: string;
  calls: ToolCall[];
  usage: Usage;
  /** Why the model stopped before it had finished, if it did. */
  cutShortBy: "length" | "content-filter" | undefined;
}

// The SDK prints its warnings straight to the console, in the middle of an app's output.
globalThis.AI_SDK_LOG_WARNINGS = false;

/** Makes one streamed request. It runs no tool, so each call can be stored first. Throws a ModelFailure. */
export async function ask(model: Model, question: Question): Promise<Answer> {
  try {
    return await streamAnswer(model, question);
  } catch (error) {
    question.signal.throwIfAborted();
    throw explainFailure(error, model);
  }
}

async function streamAnswer(
  model: Model,
  { system, messages, tools, signal, onText }: Question,
): Promise<Answer> {
  const stream = streamText({
    model: model.language,
    providerOptions: model.providerOptions,
    system,
    messages,
    tools: tools && toolSet(tools, model),
    abortSignal: signal,
    // The same error arrives as a part below; by default it would be printed as well.
    onError: () => {},
  });

  for await (const part of stream.fullStream) {
    if (part.type === "error") throw part.error;
    if (part.type === "text-delta") onText?.(part.text);
  }
  signal.throwIfAborted();

  const [step] = await stream.steps;
  const finish = step?.finishReason;
  if (!step || finish === "error" || (finish === "other" && step.rawFinishReason === undefined)) {
    throw new Error("the stream ended early");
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
    cutShortBy: finish === "length" || finish === "content-filter" ? finish : undefined,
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
