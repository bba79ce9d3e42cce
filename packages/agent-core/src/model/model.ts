import type { LanguageModel, ModelMessage } from "ai";
import type { ModelChoice } from "../settings/model-choice.js";
import { fetchThrough } from "../settings/proxy.js";
import { clientFor } from "./clients.js";
import { fetchOnlyStreams } from "./no-stream.js";
import { Quirks } from "./quirks.js";
import { fetchUnlessSilent } from "./silence.js";

/** A model that is ready to call. */
export interface Model {
  name: string;
  /** Where it runs, for messages. */
  server: string;
  /** The setting that names a proxy on the way there. */
  proxyVariable?: string;
  contextLimit: number;
  outputLimit?: number;
  language: LanguageModel | Promise<LanguageModel>;
  providerOptions?: ModelMessage["providerOptions"];
  /** OpenAI's strict mode forbids optional arguments, and is on unless a tool turns it off. */
  strictTools?: false;
  /** What a chat-completions server needs beyond the format. */
  quirks?: Quirks;
}

/** Sets up the chosen provider, and starts loading its code alone. It sends nothing. */
export function connectModel(choice: ModelChoice): Model {
  const { name, id, baseUrl, apiKey, contextLimit, outputLimit, stallMs, proxy } = choice;
  const { load, isChat, ...options } = clientFor(choice);
  const { host, hostname } = new URL(baseUrl);
  const language = fetchThrough(proxy, stallMs).then((fetch) =>
    load(id, { baseURL: baseUrl, apiKey, fetch: fetchOnlyStreams(fetchUnlessSilent(fetch, stallMs)) }),
  );
  // The first request reports it.
  language.catch(() => {});
  return {
    name,
    server: host,
    proxyVariable: proxy?.variable,
    contextLimit,
    outputLimit,
    language,
    quirks: isChat ? new Quirks(hostname, id) : undefined,
    ...options,
  };
}
