interface Defaults {
  keyVariables: string[];
  baseUrl?: string;
  contextLimit: number;
  /**
   * Gateways have ids of their own that start with this name, such as `google/gemini-3-pro`. So with `AI_BASE_URL`,
   * the name is part of the id, unless the address matches `ownApi`.
   */
  alsoInIds?: { ownApi?: RegExp };
}

const TABLE = {
  anthropic: {
    keyVariables: ["ANTHROPIC_API_KEY"],
    baseUrl: "https://api.anthropic.com/v1",
    contextLimit: 200_000,
  },
  openai: { keyVariables: ["OPENAI_API_KEY"], baseUrl: "https://api.openai.com/v1", contextLimit: 200_000 },
  google: {
    keyVariables: ["GEMINI_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY"],
    baseUrl: "https://generativelanguage.googleapis.com/v1beta",
    contextLimit: 200_000,
    alsoInIds: { ownApi: /\/v1beta\/?$/ },
  },
  deepseek: {
    keyVariables: ["DEEPSEEK_API_KEY"],
    baseUrl: "https://api.deepseek.com",
    contextLimit: 128_000,
    alsoInIds: {},
  },
  groq: {
    keyVariables: ["GROQ_API_KEY"],
    baseUrl: "https://api.groq.com/openai/v1",
    contextLimit: 128_000,
    alsoInIds: {},
  },
  mistral: {
    keyVariables: ["MISTRAL_API_KEY"],
    baseUrl: "https://api.mistral.ai/v1",
    contextLimit: 128_000,
    alsoInIds: {},
  },
  // It has no usual variable: a key for OpenAI must not go to whichever server speaks its format.
  compatible: { keyVariables: [], contextLimit: 64_000 },
};

/** What `AI_MODEL` can start with. */
export type Provider = keyof typeof TABLE;

/** What each provider comes with. */
export const PROVIDERS: Record<Provider, Defaults> = TABLE;

/** Parts a model's name into its provider and that provider's id. `ownServer` is `AI_BASE_URL`. */
export function splitName(name: string, ownServer: string | undefined): { provider: Provider; id: string } {
  const provider = (Object.keys(PROVIDERS) as Provider[]).find((known) => name.startsWith(`${known}/`));
  const shared = provider && PROVIDERS[provider].alsoInIds;
  const isPartOfId = shared && ownServer !== undefined && !shared.ownApi?.test(ownServer);
  return provider && !isPartOfId
    ? { provider, id: name.slice(provider.length + 1) }
    : { provider: "compatible", id: name };
}
