import { unescape as decode } from "node:querystring";
import { readConfigFile } from "./config-file.js";
import { PROVIDERS, splitName } from "./providers.js";
import { SetupError } from "./setup-error.js";

/** The settings by variable name, from flags, then the environment, then the config file. */
export interface Settings {
  /** A blank value counts as unset. Throws a SetupError for a value that the config file does not hold as UTF-8. */
  get(name: string): string | undefined;
  /** A setting that must be a number above zero. */
  number(name: string): number | undefined;
  /** Replaces each model key, bot token and queue password in `text`. */
  redact(text: string): string;
}

interface SettingSources {
  /** What the flags say, by variable name: `{ AI_MODEL: options.model }`. */
  flags?: Record<string, string | undefined>;
  /** Default: `process.env`. */
  env?: NodeJS.ProcessEnv;
  /** Default: `handrail/env` in `XDG_CONFIG_HOME`, or else in `~/.config`, if it exists. */
  configFile?: string;
}

/** The variables that no child may inherit. */
export const SECRET_NAMES = [
  "AI_API_KEY",
  "ANTHROPIC_API_KEY",
  "ANTHROPIC_AUTH_TOKEN",
  "HANDRAIL_QUEUE",
  "HANDRAIL_QUEUE_PASSWORD",
  "OPENAI_API_KEY",
  "TELEGRAM_BOT_TOKEN",
];

/** Local servers take any key, and hiding a placeholder such as "ollama" would garble ordinary text. */
const SHORTEST_SECRET = 8;

/**
 * Reads the settings and **removes the secrets from `env`**, under any name. So no child inherits them,
 * whoever starts it: a tool, a gate, git or one of its hooks.
 */
export async function loadSettings({
  flags = {},
  env = process.env,
  configFile,
}: SettingSources = {}): Promise<Settings> {
  const file = await readConfigFile(configFile);
  const overrides = [flags, { ...env }];
  const sources = [...overrides, file.values];
  const valuesOf = (name: string): string[] => sources.flatMap((source) => source[name]?.trim() || []);
  const secretsIn = (names: string[]): string[] =>
    names
      .flatMap((name) => (name === "HANDRAIL_QUEUE" ? valuesOf(name).flatMap(passwordsIn) : valuesOf(name)))
      .filter((secret) => secret.length >= SHORTEST_SECRET)
      .sort((a, b) => b.length - a.length);
  const secrets = secretsIn([
    ...SECRET_NAMES,
    ...Object.values(PROVIDERS).flatMap((each) => each.keyVariables),
  ]);

  // Another maker's key may be there for the project's own tests.
  const { provider } = splitName(valuesOf("AI_MODEL")[0] ?? "", valuesOf("AI_BASE_URL")[0]);
  const withheldNames = [...SECRET_NAMES, ...PROVIDERS[provider].keyVariables];
  const withheld = secretsIn(withheldNames);
  for (const [name, value = ""] of Object.entries(env)) {
    if (withheldNames.includes(name) || withheld.some((secret) => value.includes(secret))) delete env[name];
  }

  const get = (name: string): string | undefined => {
    if (!overrides.some((source) => source[name]?.trim())) file.check(name);
    return valuesOf(name)[0];
  };
  return {
    get,
    number: (name) => parseNumber(name, get(name)),
    redact: (text) => secrets.reduce((rest, secret) => rest.replaceAll(secret, "[redacted]"), text),
  };
}

/** A URL's password, as it is written there and as it is meant. */
function passwordsIn(url: string): string[] {
  const [, written] = /:\/\/[^:]*:(.*)@/.exec(url) ?? [];
  return written ? [written, decode(written)] : [];
}

function parseNumber(name: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  const [, digits = "", thousands] = /^(\d{1,3}(?:[,_ ]\d{3})+|\d+(?:\.\d{1,2})?)(k)?$/i.exec(text) ?? [];
  const value = Number(digits.replace(/[,_ ]/g, "")) * (thousands ? 1000 : 1);
  if (value > 0) return value;
  throw new SetupError(`${name} is "${text}". Set it to a plain number above 0.`);
}
