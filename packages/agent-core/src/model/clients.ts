import { type LanguageModel, type ModelMessage, wrapLanguageModel } from "ai";
import type { ModelChoice } from "../settings/model-choice.js";
import { PROVIDERS, type Provider } from "../settings/providers.js";
import { groqUsage } from "./groq-usage.js";
import { reasoningEcho } from "./reasoning-echo.js";

type Reach = { baseURL: string; apiKey: string | undefined; fetch: typeof fetch };

/** One of the AI SDK's providers, and how we use it. */
interface Client {
  load(id: string, reach: Reach): Promise<LanguageModel>;
  /** Whether it speaks chat completions. */
  isChat?: true;
  providerOptions?: ModelMessage["providerOptions"];
  strictTools?: false;
}

const CLIENTS: Record<Provider, Client> = {
  anthropic: {
    load: async (id, reach) => (await import("@ai-sdk/anthropic")).createAnthropic(keyed(reach))(id),
    providerOptions: { anthropic: { cacheControl: { type: "ephemeral" } } },
  },
  openai: {
    load: async (id, reach) => (await import("@ai-sdk/openai")).createOpenAI(keyed(reach))(id),
    // Otherwise the history refers to items on OpenAI's side, and a session dies when they expire.
    providerOptions: { openai: { store: false } },
    strictTools: false,
  },
  google: {
    load: async (id, reach) => (await import("@ai-sdk/google")).createGoogleGenerativeAI(keyed(reach))(id),
  },
  deepseek: {
    load: async (id, reach) => (await import("@ai-sdk/deepseek")).createDeepSeek(keyed(reach))(id),
    isChat: true,
  },
  groq: {
    load: async (id, reach) => (await import("@ai-sdk/groq")).createGroq(keyed(reach))(id),
    isChat: true,
  },
  mistral: {
    load: async (id, reach) => (await import("@ai-sdk/mistral")).createMistral(keyed(reach))(id),
    isChat: true,
  },
  compatible: {
    async load(id, reach) {
      const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
      const model = createOpenAICompatible({ ...reach, name: "compatible", includeUsage: true })(id);
      return wrapLanguageModel({ model, middleware: [reasoningEcho, groqUsage] });
    },
    isChat: true,
  },
};

/** For other ids, DeepSeek's own provider leaves out the reasoning of earlier turns, which the server wants back. */
const SERVED_BY_DEEPSEEK = /^deepseek-(v4|flash|pro)/;

/** The chosen provider's client. Chat completions at a maker's own address get that maker's. */
export function clientFor({ provider, id, baseUrl }: ModelChoice): Client {
  const { origin } = new URL(baseUrl);
  const isAt = (maker: Provider): boolean => new URL(PROVIDERS[maker].baseUrl ?? "").origin === origin;
  const maker = provider === "compatible" ? (["deepseek", "groq", "mistral"] as const).find(isAt) : provider;
  return CLIENTS[!maker || (maker === "deepseek" && !SERVED_BY_DEEPSEEK.test(id)) ? "compatible" : maker];
}

/** Without a key, as for a local server, the SDK would look for one in the environment. */
function keyed(reach: Reach): Reach {
  return { ...reach, apiKey: reach.apiKey ?? "none" };
}
