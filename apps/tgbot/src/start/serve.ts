import { setTimeout as delay } from "node:timers/promises";
import type { Bot } from "../bot.js";
import { MENU } from "../chat/menu.js";
import { Reception } from "../receive/reception.js";
import { forApi, retrying } from "../telegram/api.js";
import { poll } from "../telegram/poll.js";

/** How long the last messages may take to leave. Those that do not are sent at the next start. */
const LAST_MESSAGES_MS = 3000;
const MENU_ATTEMPTS = 5;

/** Picks up where the last process left off, listens until the bot's lifetime ends, and saves. */
export async function serve(bot: Bot): Promise<void> {
  const { api, agent, config, lifetime, log } = bot;
  const { ending } = lifetime;
  const setMenu = (): Promise<true> => api.setMyCommands(MENU, {}, forApi(ending));
  lifetime.attempt("register the command menu", retrying(setMenu, MENU_ATTEMPTS, ending));

  const reception = new Reception(bot);
  bot.outbox.resume();
  await reception.recover();
  lifetime.attempt("start the scheduler", agent.startScheduler());

  if (config.allowedUsers.size === 0) {
    log("TGBOT_ALLOWED_USERS is empty, so nobody is served. Write to the bot: it answers with your id.");
  }
  log(`Listening as @${bot.username}, working in ${config.workspace}.`);
  await poll(config.endpoint, {
    seconds: config.pollSeconds,
    onUpdates: (updates, since) => reception.receive(updates, since),
    log,
    signal: ending,
  }).catch((error: unknown) => lifetime.fail(error));
  await windUp(bot);
}

async function windUp({ agent, sender, state, lifetime }: Bot): Promise<void> {
  await Promise.race([lifetime.idle(), delay(LAST_MESSAGES_MS)]);
  sender.close();
  await lifetime.idle();
  await agent.close();
  await state.close();
}
