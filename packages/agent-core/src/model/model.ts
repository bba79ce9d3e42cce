import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAI } from "@ai-sdk/openai";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import type { LanguageModel, ModelMessage } from "ai";
import type { ModelChoice } from "../settings/model-choice.js";
import { fetchUnlessSilent } from "./silence.js";

/** A model that is ready to call. */
export interface Model {
  name: string;
  /** Where it runs, for messages. */
  server: string;
  contextLimit: number;
  language: LanguageModel;
  providerOptions?: ModelMessage["providerOptions"];
  /** OpenAI's strict mode forbids optional arguments, and is on unless a tool turns it off. */
  strictTools?: false;
}

type Connection = Pick<Model, "language" | "providerOptions" | "strictTools">;
type Reach = { baseURL: string; apiKey: string | undefined; fetch: typeof fetch };

/** Stands in for the key of a local server, which the SDK would otherwise look for in the environment. */
const NO_KEY = "none";

const CONNECT: Record<ModelChoice["provider"], (id: string, reach: Reach) => Connection> = {
  anthropic: (id, reach) => ({
    language: createAnthropic({ ...reach, apiKey: reach.apiKey ?? NO_KEY })(id),
    providerOptions: { anthropic: { cacheControl: { type: "ephemeral" } } },
  }),
  openai: (id, reach) => ({
    language: createOpenAI({ ...reach, apiKey: reach.apiKey ?? NO_KEY })(id),
    // Otherwise the history refers to items on OpenAI's side, and a session dies when they expire.
    providerOptions: { openai: { store: false } },
    strictTools: false,
  }),
  compatible: (id, reach) => ({
    language: createOpenAICompatible({ ...reach, name: "compatible", includeUsage: true })(id),
  }),
};

/** Sets up the chosen provider. It sends nothing. */
export function connectModel({
  name,
  provider,
  id,
  baseUrl,
  apiKey,
  contextLimit,
  stallMs,
}: ModelChoice): Model {
  const connection = CONNECT[provider](id, { baseURL: baseUrl, apiKey, fetch: fetchUnlessSilent(stallMs) });
  return { name, server: new URL(baseUrl).host, contextLimit, ...connection };
}
