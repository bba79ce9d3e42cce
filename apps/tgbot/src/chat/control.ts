import { count } from "@handrail/review";
import type { Bot } from "../bot.js";
import type { Part } from "../text/pieces.js";
import type { Chat } from "./chat.js";
import { tellFiles } from "./files.js";
import { HELP } from "./menu.js";
import { quote } from "./replies.js";

/** The commands that never queue, by name. Each returns its answer. */
export const CONTROLS = new Map<string, (chat: Chat, bot: Bot) => Part[]>([
  ["stop", stop],
  ["status", status],
  ["help", () => HELP],
  ["start", () => HELP],
]);

function stop(chat: Chat, bot: Bot): Part[] {
  const stopped = chat.stop();
  if (stopped.length === 0) return ["There is nothing to stop here. Background runs are in /runs."];
  const left = chat.jobs.filter(({ status }) => status === "waiting").length;
  return [
    `Stopped. That was ${stopped.map((job) => quote(job, bot)).join(" and ")}`,
    left > 0 ? `Next: ${count(left, "waiting message")}. /stop again stops the first.` : "",
  ];
}

function status({ place, jobs }: Chat, bot: Bot): Part[] {
  bot.lifetime.attempt(`list the dirty files in chat ${place}`, tellFiles(place, bot));
  const { config, state, approvals } = bot;
  const doing = approvals.isWaiting(place) ? "Waiting for your approval in" : "Working on";
  const running = jobs
    .filter(({ status }) => status === "started")
    .map((job) => `${doing} ${quote(job, bot)}`);
  const lines = [
    ...(running.length > 0 ? running : ["Idle."]),
    `Waiting: ${count(jobs.length - running.length, "message")}`,
    `Session: ${state.chat(place).session ?? "none yet"}`,
    `Workspace: ${config.workspace}`,
  ];
  return [lines.join("\n")];
}
