import { randomUUID } from "node:crypto";
import { commandName } from "@handrail/agent-core";
import type { Bot } from "../bot.js";
import { NO_LONGER_OPEN, parsePress } from "../chat/buttons.js";
import { type Chat, MAX_AGE_SECONDS } from "../chat/chat.js";
import { commandOf, namesTurn } from "../chat/turns.js";
import type { Job } from "../state/format.js";

const ONLY_SHOW = ["diff", "show"];

/** An allowed person's press on a button. */
interface Press {
  data: string;
  sender: number;
  /** The earliest time at which it can have been made, in seconds. Telegram does not date a press. */
  earliest: number;
}

/** Acts on a press at once, and returns the short answer that its sender sees. */
export function takePress({ data, sender, earliest }: Press, chat: Chat, bot: Bot): string {
  const { place } = chat;
  const press = parsePress(data);
  if (!press) return NO_LONGER_OPEN;
  const { action, target } = press;
  if (action === "yes" || action === "always" || action === "no")
    return bot.approvals.answer(place, target, action);

  const date = Date.now() / 1000;
  if (date - earliest > MAX_AGE_SECONDS && action !== "diff" && action !== "skip") {
    const question =
      "A button was pressed while the bot was away. Nothing was done. Still want it? Press it again.";
    bot.outbox.tell(place, question);
    return question;
  }
  if (action === "run" || action === "skip") return chat.decide(target, action);

  const isAboutRun = action === "apply" || action === "discard";
  const text = isAboutRun ? `/${action} ${target}` : commandOf(action, target, bot);
  if (text === undefined) return "That turn was made in another workspace.";
  const obstacle = isAboutRun ? runObstacle(target, chat) : turnObstacle(text, press, chat, bot);
  if (obstacle) return obstacle;
  const job: Job = {
    id: randomUUID(),
    place,
    sender,
    date,
    kind: "button",
    text,
    files: [],
    status: "started",
  };
  bot.state.data.jobs.push(job);
  chat.runNow(job);
  return "";
}

/** Apply waits for a running step, so Discard could overtake it and delete the work. */
function runObstacle(runId: string, chat: Chat): string | undefined {
  return underWay([`/apply ${runId}`, `/discard ${runId}`], chat);
}

function turnObstacle(
  command: string,
  { action, target }: { action: string; target: string },
  chat: Chat,
  { state }: Bot,
): string | undefined {
  const twice = underWay([command], chat);
  if (twice || action === "diff") return twice;
  if (!namesTurn(target) && state.chat(chat.place).summary !== target)
    return "That is no longer the latest change. /log has buttons for each turn.";
  const isBusy = chat.jobs.some((job) => !ONLY_SHOW.includes(commandName(job.text) ?? ""));
  return isBusy ? "Something is running here. Wait, or /stop it." : undefined;
}

function underWay(commands: string[], { jobs }: Chat): string | undefined {
  const rival = jobs.find((job) => job.kind === "button" && commands.includes(job.text));
  return rival && `${rival.text} is under way.`;
}
