import { join } from "node:path";
import { Agent } from "@handrail/agent-core";
import { type Settings, SetupError } from "@handrail/agent-core/settings";
import type { UserFromGetMe } from "grammy/types";
import type { Api } from "grammy/web";
import type { Bot } from "../bot.js";
import { Admission } from "../chat/admission.js";
import { Approvals } from "../chat/approvals.js";
import { announceRun } from "../chat/runs.js";
import { claimStateDirectory } from "../state/directory.js";
import { Moves } from "../state/moves.js";
import { Outbox } from "../state/outbox.js";
import { StateFile } from "../state/state-file.js";
import { apiCodeOf, connect, describeError, forApi, retrying } from "../telegram/api.js";
import { Sender } from "../telegram/sender.js";
import type { Flags } from "./command-line.js";
import { readConfig } from "./config.js";

interface Setup extends Pick<Bot, "lifetime" | "log"> {
  flags: Flags;
  settings: Settings;
  entryUrl: string;
}

const CALL_TIMEOUT_SECONDS = 30;
const START_ATTEMPTS = 5;

/** Checks the set-up, first all that needs no network, and puts the bot's parts together. */
export async function assemble({ flags, settings, entryUrl, lifetime, log }: Setup): Promise<Bot> {
  const { redact } = settings;
  const config = await readConfig(settings);
  const { workspace, stateDir } = config;
  await claimStateDirectory(stateDir);
  const agent = await Agent.create({
    workspace,
    stateDir,
    settings,
    entryUrl,
    gitignore: flags.gitignore,
    protect: flags.protect,
    name: "tgbot",
    allowSelfUpdate: flags.allowSelfUpdate,
    onNotice: log,
    onRunEnd: (report) => announceRun(report, bot),
  });
  await agent.prepareState();
  if (settings.get("TGBOT_DIR") === undefined) {
    log(`Warning: state is kept in ${stateDir}, which does not survive a reboot. Set TGBOT_DIR to keep it.`);
  }

  const api = connect(config.endpoint, CALL_TIMEOUT_SECONDS);
  const { id, username } = await identify(api, lifetime.ending);
  const state = await StateFile.open(join(stateDir, "telegram", `${Number(id)}.json`));
  const moves = new Moves(state.data);
  const sender = new Sender(api, { speed: config.sendSpeed, moves, log });
  const parts = { username, config, api, agent, state, moves, sender, lifetime, log, redact };
  const bot: Bot = {
    ...parts,
    admission: new Admission(),
    outbox: new Outbox(parts),
    approvals: new Approvals(parts),
  };
  return bot;
}

async function identify(api: Api, signal: AbortSignal): Promise<UserFromGetMe> {
  try {
    return await retrying(() => api.getMe(forApi(signal)), START_ATTEMPTS, signal);
  } catch (error) {
    signal.throwIfAborted();
    if (apiCodeOf(error) === 401 || apiCodeOf(error) === 404) {
      throw new SetupError(
        "Telegram does not know TELEGRAM_BOT_TOKEN. Send /token to @BotFather and copy it again.",
      );
    }
    throw new Error(
      `Cannot reach Telegram (${describeError(error)}). Check the network, HTTPS_PROXY and TELEGRAM_API_BASE_URL.`,
    );
  }
}
