import type { JSONValue, LanguageModelMiddleware } from "ai";

type Message = Parameters<
  NonNullable<LanguageModelMiddleware["transformParams"]>
>[0]["params"]["prompt"][number];

/** A piece of OpenRouter's `reasoning_details`. */
type Detail = Record<string, JSONValue> & { type?: string; index?: number; text?: string; summary?: string };

/** What the generic client forgets of an answer's reasoning. It is stored as a reasoning part without text. */
type Echo = { field?: "reasoning"; details?: Detail[] };

type Delta = { reasoning?: string; reasoning_content?: string; reasoning_details?: Detail[] };
type Chunk = { choices?: { delta?: Delta; error?: unknown }[] };

/**
 * Gives a chat-completions server its reasoning back as it came: in the same field, with OpenRouter's details and
 * Gemini's signatures. The generic client sends `reasoning_content` alone, which Groq and Cerebras refuse.
 */
export const reasoningEcho: LanguageModelMiddleware = {
  specificationVersion: "v3",
  transformParams: async ({ params }) => ({
    ...params,
    includeRawChunks: true,
    prompt: params.prompt.map(restore),
  }),
  async wrapStream({ doStream }) {
    const { stream, ...rest } = await doStream();
    const echo: Echo = {};
    const noting: typeof stream = stream.pipeThrough(
      new TransformStream({
        transform(part, controller) {
          const choice = part.type === "raw" ? (part.rawValue as Chunk | undefined)?.choices?.[0] : undefined;
          note(echo, choice?.delta);
          // The client overlooks an error that is given with a choice.
          if (choice?.error) controller.enqueue({ type: "error", error: choice.error });
          if (part.type === "finish" && (echo.field || echo.details)) {
            const providerMetadata = { compatible: { echo } };
            controller.enqueue({ type: "reasoning-start", id: "echo", providerMetadata });
            controller.enqueue({ type: "reasoning-end", id: "echo", providerMetadata });
          }
          controller.enqueue(part);
        },
      }),
    );
    return { ...rest, stream: noting };
  },
};

function note(echo: Echo, delta: Delta | undefined): void {
  const { reasoning, reasoning_content, reasoning_details } = delta ?? {};
  if (reasoning && !reasoning_content) echo.field = "reasoning";
  for (const piece of Array.isArray(reasoning_details) ? reasoning_details : []) {
    echo.details ??= [];
    addDetail(echo.details, piece);
  }
}

/** A text comes in pieces with its signature last, and is valid only when whole. */
function addDetail(details: Detail[], piece: Detail): void {
  const last = details.at(-1);
  const key = piece.type === "reasoning.summary" ? "summary" : "text";
  const goesOn =
    piece.type !== "reasoning.encrypted" && last?.type === piece.type && last?.index === piece.index;
  if (!last || !goesOn || last.signature) {
    details.push({ ...piece });
    return;
  }
  const filled = Object.entries(piece).filter(([, value]) => value);
  Object.assign(last, Object.fromEntries(filled), { [key]: (last[key] ?? "") + (piece[key] ?? "") });
}

function restore(message: Message): Message {
  if (message.role !== "assistant") return message;
  const thoughts = message.content.filter((part) => part.type === "reasoning");
  const { field, details } = (thoughts.at(-1)?.providerOptions?.compatible?.echo ?? {}) as Echo;
  const content = message.content
    .filter(({ type }) => !field || type !== "reasoning")
    .map((part) => {
      // The client stores a signature under its own name, and looks for it under Google's.
      const google = part.providerOptions?.compatible;
      return google ? { ...part, providerOptions: { ...part.providerOptions, google } } : part;
    });
  const reasoning = field && thoughts.map(({ text }) => text).join("");
  return {
    ...message,
    content,
    providerOptions: { openaiCompatible: { reasoning, reasoning_details: details } },
  };
}
