import type { Settings } from "./settings.js";
import { SetupError } from "./setup-error.js";

const PROVIDERS = {
  anthropic: {
    keyVariable: "ANTHROPIC_API_KEY",
    baseUrl: "https://api.anthropic.com/v1",
    contextLimit: 200_000,
  },
  openai: { keyVariable: "OPENAI_API_KEY", baseUrl: "https://api.openai.com/v1", contextLimit: 200_000 },
  // It has no usual variable: a key for OpenAI must not go to whichever server speaks its format.
  compatible: { keyVariable: "AI_API_KEY", baseUrl: undefined, contextLimit: 64_000 },
};

type Provider = keyof typeof PROVIDERS;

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
  /** How long the server may stay silent. */
  stallMs: number;
}

/** One line on how to set a model. */
export const NO_MODEL_ADVICE =
  "Set AI_MODEL to anthropic/ID or openai/ID with AI_API_KEY, or to any model id with AI_BASE_URL for an OpenAI-compatible server.";

const DEFAULT_STALL_SECONDS = 120;
const MAX_STALL_SECONDS = 300;

/** Checks the model settings without calling anything. `name` defaults to `AI_MODEL`. Throws a SetupError. */
export function chooseModel(settings: Settings, name = settings.get("AI_MODEL")): ModelChoice {
  if (name === undefined) throw new SetupError(`No model is set. ${NO_MODEL_ADVICE}`);
  const { provider, id } = splitName(name);
  if (id === "") throw new SetupError(`The model "${name}" has no id after the slash. ${NO_MODEL_ADVICE}`);

  const defaults = PROVIDERS[provider];
  const ownServer = checkedUrl(settings.get("AI_BASE_URL"));
  const baseUrl = ownServer ?? defaults.baseUrl;
  if (baseUrl === undefined)
    throw new SetupError(`The model "${name}" names no provider. ${NO_MODEL_ADVICE}`);

  // AI_API_KEY belongs to AI_MODEL's server. After `/model`, it must not go to another company's.
  const sameServer =
    ownServer !== undefined || splitName(settings.get("AI_MODEL") ?? name).provider === provider;
  const apiKey = (sameServer ? settings.get("AI_API_KEY") : undefined) ?? settings.get(defaults.keyVariable);
  if (apiKey === undefined && ownServer === undefined) {
    throw new SetupError(
      `There is no key for ${name}. Set ${sameServer ? "AI_API_KEY or " : ""}${defaults.keyVariable}.`,
    );
  }
  if (apiKey !== undefined && !/^[ -~]+$/.test(apiKey)) {
    throw new SetupError(
      `The key for ${name} holds a line break or a character that is not ASCII. Copy it again.`,
    );
  }

  const contextLimit = settings.number("AI_CONTEXT_LIMIT") ?? defaults.contextLimit;
  return { name, provider, id, baseUrl, apiKey, contextLimit, stallMs: stallSeconds(settings) * 1000 };
}

function splitName(name: string): { provider: Provider; id: string } {
  const provider = (Object.keys(PROVIDERS) as Provider[]).find((known) => name.startsWith(`${known}/`));
  return provider ? { provider, id: name.slice(provider.length + 1) } : { provider: "compatible", id: name };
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

function stallSeconds(settings: Settings): number {
  const seconds = settings.number("AI_STALL_SECONDS") ?? DEFAULT_STALL_SECONDS;
  if (seconds <= MAX_STALL_SECONDS) return seconds;
  // Node's fetch gives up by itself after that long.
  throw new SetupError(`AI_STALL_SECONDS is ${seconds}. Set it to at most ${MAX_STALL_SECONDS}.`);
}
