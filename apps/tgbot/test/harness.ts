import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import {
  FEW_REQUESTS,
  type ModelReply,
  type ModelRequest,
  type ModelServer,
  type Repo,
  type RunningProgram,
  startModelServer,
  startProgram,
  startTelegramServer,
  type TelegramChat,
  type TelegramServer,
  tmpRepo,
  tmpWorkspace,
  waitFor,
} from "@handrail/testkit";
import { onTestFinished } from "vitest";

export const OWNER = 7001;
export const FRIEND = 7002;
export const STRANGER = 666;

const BIN = fileURLToPath(new URL("../bin/tgbot.js", import.meta.url));

export interface Scene {
  telegram: TelegramServer;
  model: ModelServer;
  repo: Repo;
  stateDir: string;
  statePath: string;
  /** The owner's private chat. */
  chat: TelegramChat;
  /** Starts the built binary, without waiting for anything. */
  launch(env?: NodeJS.ProcessEnv, args?: string[]): RunningProgram;
  /** Starts it and waits until it listens. */
  start(env?: NodeJS.ProcessEnv, args?: string[]): Promise<RunningProgram>;
  /** The prompts that reached the model, one a turn. */
  prompts(): string[];
  /** Waits until the bot has stored and confirmed all that was sent. */
  confirmed(): Promise<unknown>;
  /** Waits until the bot has nothing left to run or send. */
  settled(): Promise<unknown>;
}

/** Does what the prompt's last line says: "run: COMMAND", "write: PATH TEXT" or "hang". Anything else is echoed. */
export function obey({ prompt, step, results }: ModelRequest): ModelReply {
  const line = prompt.split("\n").at(-1) ?? "";
  if (step > 0) return { text: `Result: ${results.join("\n")}` };
  if (line === "hang") return { fault: "stall" };
  if (line.startsWith("run: ")) return { calls: [{ name: "run_shell", input: { command: line.slice(5) } }] };
  const [, path, text = ""] = /^write: (\S+) (.*)/.exec(line) ?? [];
  if (path)
    return { calls: [{ name: "write_file", input: { path, content: `${text.replaceAll(" ", "\n")}\n` } }] };
  return { text: `Echo: ${line.slice(0, 80)}` };
}

/** A repository, a model and a Telegram on loopback, and the means to start the bot among them. */
export async function setScene(
  script: (request: ModelRequest) => ModelReply | Promise<ModelReply> = obey,
  options: Parameters<typeof startTelegramServer>[0] = {},
): Promise<Scene> {
  const [telegram, model] = await Promise.all([startTelegramServer(options), startModelServer(script)]);
  const repo = tmpRepo({ "notes.txt": "one\n" });
  const stateDir = join(tmpWorkspace("tgbot"), "state");
  const statePath = join(stateDir, "telegram", "424242.json");
  const settings = {
    ...telegram.env,
    ...model.env(),
    TGBOT_ALLOWED_USERS: `${OWNER},${FRIEND}`,
    TGBOT_WORKSPACE: repo.dir,
    TGBOT_DIR: stateDir,
    TGBOT_SEND_SPEED: options.rateLimits ? undefined : "100",
  };
  const launch: Scene["launch"] = (env, args = []) => {
    const bot = startProgram(process.execPath, [FEW_REQUESTS, BIN, ...args], {
      env: { ...settings, ...env },
      cwd: repo.dir,
    });
    onTestFinished(() => kill(bot));
    return bot;
  };
  const confirmed = (): Promise<unknown> =>
    waitFor("the updates to be confirmed", () => telegram.api.updates.pending.length === 0);
  return {
    telegram,
    model,
    repo,
    stateDir,
    statePath,
    chat: telegram.chat({ user: OWNER }),
    launch,
    async start(env, args) {
      const bot = launch(env, args);
      await waitFor("the bot to listen", () => {
        if (bot.child.exitCode !== null) throw new Error(`The bot exited: ${bot.output.stderr}`);
        return bot.output.stderr.includes("Listening");
      });
      return bot;
    },
    prompts: () => model.requests.filter(({ step }) => step === 0).map(({ prompt }) => prompt),
    confirmed,
    async settled() {
      await confirmed();
      return waitFor("the bot to settle", () =>
        readFileSync(statePath, "utf8").includes('"jobs":[],"outbox":[]'),
      );
    },
  };
}

/** `kill -9`. */
export async function kill(bot: RunningProgram): Promise<void> {
  bot.child.kill("SIGKILL");
  await bot.finished;
}

/** Asks for a command to be run, and approves it. */
export async function runApproved(chat: TelegramChat, command: string): Promise<void> {
  chat.say(`run: ${command}`);
  await chat.press(await chat.expect(`Run this command?\n\n${command}`), "Yes");
}

/** Has the agent start a process that sleeps behind its shell, and returns that one's id. */
export async function startSleeper(chat: TelegramChat): Promise<number> {
  const file = join(tmpWorkspace("sleeper"), "pid");
  await runApproved(chat, `sleep 90 & echo $! > ${file}; wait`);
  return waitFor("the sleeper's id", () => existsSync(file) && Number(readFileSync(file, "utf8")));
}

/** The `date` of a message that was sent that many minutes ago. */
export function minutesAgo(minutes: number): { date: number } {
  return { date: Math.floor(Date.now() / 1000) - minutes * 60 };
}
