import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import {
  isAlive,
  type ModelReply,
  type ModelRequest,
  startModelServer,
  startProgram,
  startTelegramServer,
  type TelegramChat,
  tmpRepo,
  tmpWorkspace,
  waitFor,
} from "@handrail/testkit";
import { type Suite, scaled, sizeOf, time } from "../measure.js";

const BIN = fileURLToPath(new URL("../../../apps/tgbot/bin/tgbot.js", import.meta.url));
const OWNER = 1;
const TURNS = 5;
const PATIENCE_MS = 60_000;
const LIFE_MS = 20 * 60_000;

/** Many chats write all their messages at once, and the owner stops a command in the thick of it. */
export const suite: Suite = async function* (scale) {
  const users = Array.from({ length: scaled(200, scale) }, (_, index) => 100 + index);
  const [telegram, model] = await Promise.all([startTelegramServer(), startModelServer(reply)]);
  const env = {
    ...telegram.env,
    ...model.env(),
    TGBOT_ALLOWED_USERS: [OWNER, ...users].join(),
    TGBOT_WORKSPACE: tmpRepo({ "a.txt": "a\n" }).dir,
    TGBOT_DIR: tmpWorkspace("tgbot"),
    // At Telegram's 30 messages a second, this would measure the waiting.
    TGBOT_SEND_SPEED: "100",
  };
  const bot = startProgram(process.execPath, [BIN], { env, lifeMs: LIFE_MS });
  const owner = telegram.chat({ user: OWNER });
  const idleStop = await timeStop(owner, await startSleeper(owner));
  const sleeper = await startSleeper(owner);

  const chats = users.map((user) => telegram.chat({ user }));
  const prompts = Array.from({ length: TURNS }, (_, turn) => `turn ${turn}`);
  const total = chats.length * TURNS;
  const answered = (share: number): Promise<void> => waitForAnswers(chats, total * share);
  const startedAt = performance.now();
  for (const prompt of prompts) for (const chat of chats) chat.say(prompt);
  const busyStop = await timeStop(owner, sleeper);
  await answered(0.4);
  const earlyMb = await residentMb(bot.child.pid);
  await answered(1);
  const elapsed = performance.now() - startedAt;
  const lateMb = await residentMb(bot.child.pid);
  bot.child.kill("SIGTERM");
  await bot.finished;

  const size = `${sizeOf(chats.length, "chats")} of ${TURNS} turns`;
  const answers = chats.map(answersIn);
  const lost = answers.flatMap((got) => prompts.filter((prompt) => !got.includes(prompt))).length;
  const misplaced = answers.flatMap((got) =>
    got.filter((text, index) => text <= (got[index - 1] ?? "")),
  ).length;
  yield { name: "answers lost", size, unit: "count", ours: lost, target: { atMost: 0 } };
  yield {
    name: "answers out of order or twice",
    size,
    unit: "count",
    ours: misplaced,
    target: { atMost: 0 },
  };
  yield { name: "time a turn", size, unit: "ms", ours: elapsed / total };
  yield {
    name: "/stop, until the process is gone and the answer is in",
    size,
    unit: "ms",
    ours: busyStop,
    baseline: { name: "with no other chat", value: idleStop },
    target: { atMost: 2000 },
  };
  yield {
    name: "resident memory after the last turn",
    size,
    unit: "MB",
    ours: lateMb,
    baseline: { name: "after 40% of the turns", value: earlyMb },
    target: { ratio: 1.25 },
  };
};

function reply({ prompt }: ModelRequest): ModelReply {
  const command = /run: (.*)$/.exec(prompt)?.[1];
  return command ? { calls: [{ name: "run_shell", input: { command } }] } : { text: `Echo: ${prompt}` };
}

function answersIn(chat: TelegramChat): string[] {
  return chat.messages.flatMap(({ text }) => /^Echo: (.*)/.exec(text)?.[1] ?? []);
}

/** Gives up once answers stop coming; the missing ones then count as lost. Looks seldom, to leave the bot the CPU. */
async function waitForAnswers(chats: TelegramChat[], wanted: number): Promise<void> {
  let count = 0;
  for (let grewAt = Date.now(); count < wanted && Date.now() - grewAt < PATIENCE_MS; ) {
    await delay(100);
    const now = chats.flatMap(answersIn).length;
    if (now > count) [count, grewAt] = [now, Date.now()];
  }
}

async function startSleeper(chat: TelegramChat): Promise<number> {
  const file = join(tmpWorkspace("sleeper"), "pid");
  const command = `sleep 170 & echo $! > ${file}; wait`;
  chat.say(`run: ${command}`);
  await chat.press(await chat.expect(`?\n\n${command}`), "Yes");
  // The file is missing until the command has started.
  return waitFor("the sleeper's id", () => readFile(file, "utf8").then(Number, () => 0));
}

function timeStop(chat: TelegramChat, pid: number): Promise<number> {
  const earlier = chat.messages.length;
  const isAnswered = (): boolean =>
    chat.messages.slice(earlier).some(({ text }) => text.startsWith("Stopped."));
  return time(() => {
    chat.say("/stop");
    return waitFor("the stop", () => !isAlive(pid) && isAnswered());
  });
}

async function residentMb(pid: number | undefined): Promise<number> {
  return Number(/VmRSS:\s*(\d+)/.exec(await readFile(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024;
}
