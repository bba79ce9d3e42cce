import type { LanguageModelMiddleware } from "ai";

type Counts = { prompt_tokens?: number; completion_tokens?: number };

/** Groq counts tokens in a field of its own, which the generic client overlooks. Compaction goes by that count. */
export const groqUsage: LanguageModelMiddleware = {
  specificationVersion: "v3",
  transformParams: async ({ params }) => ({ ...params, includeRawChunks: true }),
  async wrapStream({ doStream }) {
    const { stream, ...rest } = await doStream();
    let counts: Counts | undefined;
    const counting: typeof stream = stream.pipeThrough(
      new TransformStream({
        transform(part, controller) {
          if (part.type === "raw")
            counts = (part.rawValue as { x_groq?: { usage?: Counts } } | undefined)?.x_groq?.usage ?? counts;
          if (part.type === "finish") {
            part.usage.inputTokens.total ??= counts?.prompt_tokens;
            part.usage.outputTokens.total ??= counts?.completion_tokens;
          }
          controller.enqueue(part);
        },
      }),
    );
    return { ...rest, stream: counting };
  },
};
