import { isLocal } from "./addresses.js";
import { PROVIDERS, type Provider, splitName } from "./providers.js";
import { chooseProxy, type ProxyChoice } from "./proxy.js";
import type { Settings } from "./settings.js";
import { SetupError } from "./setup-error.js";

/** Which model to call, and how to reach it. */
export interface ModelChoice {
  /** As the person wrote it: `anthropic/ID`. */
  name: string;
  provider: Provider;
  id: string;
  baseUrl: string;
  apiKey: string | undefined;
  /** In tokens. */
  contextLimit: number;
  /** The most tokens in one answer. Without it, the provider decides. */
  outputLimit: number | undefined;
  /** How long the server may stay silent. */
  stallMs: number;
  proxy: ProxyChoice | undefined;
}

/** One line on how to set a model. */
export const NO_MODEL_ADVICE =
  "Set AI_MODEL to anthropic/ID, openai/ID or google/ID with AI_API_KEY, or to any model id with AI_BASE_URL for an OpenAI-compatible server.";

/** Ollama sends nothing while it writes a call: at 3 tokens a second, an hour is a file of about 1,000 lines. */
const STALL_SECONDS = { usual: 120, local: 3600, most: 24 * 3600 };

/** Checks the model settings without calling anything. `name` defaults to `AI_MODEL`. Throws a SetupError. */
export function chooseModel(settings: Settings, name = settings.get("AI_MODEL")): ModelChoice {
  if (name === undefined) throw new SetupError(`No model is set. ${NO_MODEL_ADVICE}`);
  const ownServer = checkedUrl(settings.get("AI_BASE_URL"));
  const { provider, id } = splitName(name, ownServer);
  if (id === "") throw new SetupError(`The model "${name}" has no id after the slash. ${NO_MODEL_ADVICE}`);
  const baseUrl = ownServer ?? PROVIDERS[provider].baseUrl;
  if (baseUrl === undefined)
    throw new SetupError(`The model "${name}" names no provider. ${NO_MODEL_ADVICE}`);

  const outputLimit = settings.number("AI_MAX_OUTPUT_TOKENS");
  return {
    name,
    provider,
    id,
    baseUrl,
    apiKey: chooseKey(settings, name, provider, ownServer),
    contextLimit: settings.number("AI_CONTEXT_LIMIT") ?? PROVIDERS[provider].contextLimit,
    outputLimit: outputLimit && Math.ceil(outputLimit),
    stallMs: stallSeconds(settings, baseUrl) * 1000,
    proxy: chooseProxy(settings, baseUrl),
  };
}

function chooseKey(
  settings: Settings,
  name: string,
  provider: Provider,
  ownServer: string | undefined,
): string | undefined {
  // AI_API_KEY belongs to AI_MODEL's server. After `/model`, it must not go to another company's.
  const sameServer =
    ownServer !== undefined || splitName(settings.get("AI_MODEL") ?? name, undefined).provider === provider;
  const variables = [...(sameServer ? ["AI_API_KEY"] : []), ...PROVIDERS[provider].keyVariables];
  const variable = variables.find((each) => settings.get(each));
  const apiKey = variable && settings.get(variable);
  if (apiKey === undefined && ownServer === undefined)
    throw new SetupError(`There is no key for ${name}. Set ${variables.join(" or ")}.`);
  if (apiKey !== undefined && !/^[ -~]+$/.test(apiKey)) {
    throw new SetupError(
      `The key for ${name} holds a line break or a character that is not ASCII. Copy it again.`,
    );
  }
  return apiKey;
}

function checkedUrl(text: string | undefined): string | undefined {
  if (text === undefined) return undefined;
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.username || url?.password) {
    throw new SetupError(
      "AI_BASE_URL holds a user name or password. Remove it, and give the key in AI_API_KEY.",
    );
  }
  if (url?.protocol === "http:" || url?.protocol === "https:") return text;
  throw new SetupError(`AI_BASE_URL is "${text}". Set it to an address such as http://localhost:11434/v1.`);
}

function stallSeconds(settings: Settings, baseUrl: string): number {
  const { usual, local, most } = STALL_SECONDS;
  const seconds = settings.number("AI_STALL_SECONDS") ?? (isLocal(new URL(baseUrl)) ? local : usual);
  if (seconds <= most) return seconds;
  throw new SetupError(`AI_STALL_SECONDS is ${seconds}. Set it to at most ${most}.`);
}
