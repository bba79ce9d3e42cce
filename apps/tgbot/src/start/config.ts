import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import {
  chooseProxy,
  expandHome,
  fetchThrough,
  type Settings,
  SetupError,
} from "@handrail/agent-core/settings";
import { type Endpoint, TELEGRAM } from "../telegram/api.js";

/** The bot's settings, checked. */
export interface Config {
  endpoint: Endpoint;
  allowedUsers: ReadonlySet<number>;
  /** In a group, leave alone what is not clearly meant for the bot. */
  onlyWhenAddressed: boolean;
  workspace: string;
  stateDir: string;
  approvalSeconds: number;
  idleSeconds: number;
  pollSeconds: number;
  messagesPerMinute: number;
  queueLimit: number;
  sendSpeed: number;
}

const TOKEN_ADVICE =
  "Send /newbot to @BotFather in Telegram, and set the token it gives in the environment or ~/.config/handrail/env.";
const WEEK_SECONDS = 7 * 24 * 3600;

/** Reads and checks the settings. Throws a SetupError that says how to put the first wrong one right. */
export async function readConfig(settings: Settings): Promise<Config> {
  const number = (name: string, usual: number, most = Number.POSITIVE_INFINITY): number => {
    const value = settings.number(name) ?? usual;
    if (value > most) throw new SetupError(`${name} is ${value}. Set it to at most ${most}.`);
    return value;
  };
  return {
    endpoint: await readEndpoint(settings),
    allowedUsers: parseUsers(settings.get("TGBOT_ALLOWED_USERS") ?? ""),
    onlyWhenAddressed: isOn("TGBOT_ONLY_WHEN_ADDRESSED", settings),
    workspace: absolute(settings.get("TGBOT_WORKSPACE") ?? "."),
    stateDir: absolute(settings.get("TGBOT_DIR") ?? join(tmpdir(), "tgbot")),
    approvalSeconds: number("TGBOT_APPROVAL_SECONDS", 600, WEEK_SECONDS),
    idleSeconds: number("TGBOT_IDLE_SECONDS", 1800, WEEK_SECONDS),
    pollSeconds: number("TGBOT_POLL_SECONDS", 20, 50),
    messagesPerMinute: number("TGBOT_MESSAGES_PER_MINUTE", 30),
    queueLimit: number("TGBOT_QUEUE_LIMIT", 20),
    sendSpeed: number("TGBOT_SEND_SPEED", 1),
  };
}

async function readEndpoint(settings: Settings): Promise<Endpoint> {
  const token = checkedToken(settings.get("TELEGRAM_BOT_TOKEN"));
  const baseUrl = checkedUrl(settings.get("TELEGRAM_API_BASE_URL") ?? TELEGRAM);
  const filesDir = settings.get("TELEGRAM_API_FILES_DIR");
  const fetch = await fetchThrough(chooseProxy(settings, baseUrl));
  return { token, baseUrl, fetch, filesDir: filesDir && absolute(filesDir) };
}

function isOn(name: string, settings: Settings): boolean {
  const text = settings.get(name) ?? "no";
  if (/^(yes|true|on|1)$/i.test(text)) return true;
  if (/^(no|false|off|0)$/i.test(text)) return false;
  throw new SetupError(`${name} is "${text}". Set it to yes or no.`);
}

function checkedToken(token: string | undefined): string {
  if (token === undefined) throw new SetupError(`TELEGRAM_BOT_TOKEN is not set. ${TOKEN_ADVICE}`);
  if (/^[\w:.-]+$/.test(token)) return token;
  throw new SetupError(`TELEGRAM_BOT_TOKEN holds characters that no token has. ${TOKEN_ADVICE}`);
}

function checkedUrl(text: string): string {
  if (/^https?:\/\/[^@]+$/i.test(text) && URL.canParse(text)) return text.replace(/\/+$/, "");
  throw new SetupError(
    "TELEGRAM_API_BASE_URL must be an address such as http://localhost:8081, with no password.",
  );
}

function parseUsers(list: string): Set<number> {
  const ids = list.split(/[\s,;"'[\]]+/).filter(Boolean);
  const wrong = ids.find((id) => !/^[1-9]\d{0,15}$/.test(id));
  if (wrong === undefined) return new Set(ids.map(Number));
  throw new SetupError(
    `TGBOT_ALLOWED_USERS holds "${wrong}", which is not a user's numeric id. Leave it empty and write to the bot: it answers with your id.`,
  );
}

function absolute(path: string): string {
  return resolve(expandHome(path));
}
