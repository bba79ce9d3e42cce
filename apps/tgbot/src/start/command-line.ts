import { Command, Option } from "commander";
import manifest from "../../package.json" with { type: "json" };

/** What the command line says. */
export interface Flags {
  workspace?: string;
  model?: string;
  config?: string;
  gitignore: "root" | "self" | "off";
  protect?: string[];
  allowSelfUpdate?: boolean;
}

const SETTINGS_HELP = `
Settings, from the environment or the config file:
  TELEGRAM_BOT_TOKEN         from @BotFather
  TGBOT_ALLOWED_USERS        the numeric ids of those who may run commands on this machine
  AI_MODEL                   anthropic/ID, openai/ID, google/ID, or any id with AI_BASE_URL
  AI_API_KEY, AI_BASE_URL    the model's key and server
  TGBOT_WORKSPACE            the folder to work in (default: the current one)
  TGBOT_DIR                  state directory (default: <tmpdir>/tgbot, lost at a reboot)
  TELEGRAM_API_BASE_URL      a Bot API server of your own
  TELEGRAM_API_FILES_DIR     where that server keeps its files: its --dir
  HTTPS_PROXY, NO_PROXY      a proxy for Telegram and the model, and the hosts that need none
  TGBOT_ONLY_WHEN_ADDRESSED  yes: in a group, take only commands, mentions and replies to the bot
  TGBOT_APPROVAL_SECONDS     until an unanswered request counts as refused (default: 600)
  TGBOT_IDLE_SECONDS         until an idle chat lets go of its session (default: 1800)
  TGBOT_POLL_SECONDS         length of a long poll (default: 20)
  TGBOT_MESSAGES_PER_MINUTE  from one sender in one chat (default: 30)
  TGBOT_QUEUE_LIMIT          unfinished messages in one chat (default: 20)
  TGBOT_SEND_SPEED           multiple of Telegram's rates to send at (default: 1)`;

/** Parses the arguments. Prints and exits for `--help`, `--version` and a mistake. */
export function parseCommandLine(): Flags {
  const gitignore = new Option(
    "--gitignore <mode>",
    "how a state directory in a repository is kept out of git",
  );
  return new Command("tgbot")
    .description(manifest.description)
    .version(manifest.version)
    .option("-C, --workspace <dir>", "the folder to work in")
    .option("--model <name>", "the model, as in AI_MODEL")
    .option("--config <file>", "a dotenv file of settings (default: ~/.config/handrail/env)")
    .addOption(gitignore.choices(["root", "self", "off"]).default("self"))
    .option("--protect <dir>", "a checkout that git must not rewrite (repeatable)", collect)
    .option("--allow-self-update", "let git rewrite the checkout that the bot runs from")
    .addHelpText("after", SETTINGS_HELP)
    .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
    .parse()
    .opts<Flags>();
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
