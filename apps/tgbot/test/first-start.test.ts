import { chownSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { tmpWorkspace, waitFor, writeFiles } from "@handrail/testkit";
import { expect, test } from "vitest";
import { OWNER, setScene } from "./harness.js";

test.each([
  [{ TELEGRAM_BOT_TOKEN: undefined, TGBOT_DIR: undefined }, /TELEGRAM_BOT_TOKEN is not set.*@BotFather/],
  [{ TELEGRAM_BOT_TOKEN: "1:revoked" }, /does not know TELEGRAM_BOT_TOKEN.*@BotFather/],
  [{ AI_MODEL: undefined }, /Set AI_MODEL/],
  [{ TGBOT_ALLOWED_USERS: "12,@me" }, /"@me", which is not a user's numeric id/],
  [{ TGBOT_APPROVAL_SECONDS: "soon" }, /TGBOT_APPROVAL_SECONDS is "soon"/],
  [{ TGBOT_ONLY_WHEN_ADDRESSED: "maybe" }, /"maybe". Set it to yes or no/],
  [{ TGBOT_WORKSPACE: "no-such-folder" }, /no-such-folder/],
])("a missing or wrong setting gives one line: %j", async (env, line) => {
  const { launch } = await setScene();
  const { exitCode, stderr } = await launch(env).finished;
  expect(stderr.trimEnd().split("\n")).toEqual([expect.stringMatching(line)]);
  expect(exitCode).toBe(2);
});

test("--help and --version need no settings", async () => {
  const { launch } = await setScene();
  const unset = { TELEGRAM_BOT_TOKEN: undefined };
  expect((await launch(unset, ["--version"]).finished).stdout).toMatch(/^\d+\.\d+\.\d+\n$/);
  expect((await launch(unset, ["--help"]).finished).stdout).toMatch(
    /--allow-self-update.*TGBOT_ALLOWED_USERS/s,
  );
});

test("settings come from --config, and the default state directory is private and comes with a warning", async () => {
  const { telegram, chat, start } = await setScene();
  const temp = tmpWorkspace();
  const lines = [
    `TELEGRAM_BOT_TOKEN=${telegram.env.TELEGRAM_BOT_TOKEN}`,
    `TGBOT_ALLOWED_USERS="5, ${OWNER}"`,
  ];
  writeFiles(temp, { env: `\uFEFF${lines.join("\r\n")}` });
  mkdirSync(join(temp, "tgbot"), { mode: 0o755 });
  const unset = { TELEGRAM_BOT_TOKEN: undefined, TGBOT_ALLOWED_USERS: undefined, TGBOT_DIR: undefined };
  const bot = await start({ ...unset, TMPDIR: temp }, ["--config", join(temp, "env")]);

  chat.say("/start");
  await chat.expect("/undo");
  expect(bot.output.stderr).toContain("does not survive a reboot");
  expect(statSync(join(temp, "tgbot")).mode & 0o777).toBe(0o700);
  expect(statSync(join(temp, "tgbot/telegram/424242.json")).mode & 0o777).toBe(0o600);
  await waitFor("the menu", () => telegram.api.commands.length);
  const menu = ["stop", "status", "clear", "diff", "commit", "undo", "resume", "bg", "apply", "schedule"];
  expect(telegram.api.commands).toEqual(expect.arrayContaining(menu));
});

test("a state directory that is a symlink is refused", async () => {
  const { launch, stateDir } = await setScene();
  const target = tmpWorkspace();
  symlinkSync(target, stateDir);
  const { exitCode, stderr } = await launch({ TGBOT_DIR: `${stateDir}/` }).finished;
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining("is a symlink")]);
  expect(readdirSync(target)).toEqual([]);
});

test.runIf(process.getuid?.() === 0)("another user's state directory is refused", async () => {
  const { launch, stateDir } = await setScene();
  mkdirSync(stateDir);
  chownSync(stateDir, 12345, 12345);
  const { exitCode, stderr } = await launch().finished;
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining("belongs to another user")]);
});

test("a state directory inside the repository does not dirty it", async () => {
  const { repo, chat, start } = await setScene();
  await start({ TGBOT_DIR: repo.path("bot-state") });
  expect(repo.status()).toEqual([]);
  chat.say("hello");
  await chat.expect("Echo: hello");
  expect(repo.status()).toEqual([]);
});

test.each([
  ["root", ["?? .gitignore"]],
  ["off", [expect.stringContaining("?? bot-state/")]],
])("--gitignore %s decides what git sees of it instead", async (mode, status) => {
  const { repo, start } = await setScene();
  await start({ TGBOT_DIR: repo.path("bot-state") }, ["--gitignore", mode]);
  expect(repo.status()).toEqual(expect.arrayContaining(status));
  expect(repo.status().join().includes("bot-state")).toBe(mode === "off");
});

test("a second bot on the same state is refused, and the first goes on", async () => {
  const { chat, start, launch } = await setScene();
  const first = await start();
  const { exitCode, stderr } = await launch().finished;
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining(`as process ${first.child.pid}`)]);
  chat.say("hello");
  await chat.expect("Echo: hello");
});

test.each([
  ['{"format":"handrail-tgbot","version":2}', "from a newer tgbot"],
  ['{"format":"handrail-tgbot","ver', "damaged or not tgbot's"],
])("a state file that cannot be read is left as it is: %s", async (content, why) => {
  const { launch, stateDir, statePath } = await setScene();
  writeFiles(stateDir, { "telegram/424242.json": content });
  expect((await launch().finished).stderr).toContain(why);
  expect(readFileSync(statePath, "utf8")).toBe(content);
});

test("a state file of version 1 is picked up", async () => {
  const { chat, start, stateDir } = await setScene();
  writeFiles(stateDir, {
    "telegram/424242.json": readFileSync(new URL("fixtures/state-v1.json", import.meta.url)),
  });
  await start();
  expect((await chat.expect("An unsent answer")).html).toBe("An <b>unsent</b> answer");
  await chat.expect(/interrupted.*the started one/);
  await chat.press(await chat.expect(/has not run.*the waiting one/), "Run it");
  await chat.expect("Echo: the waiting one");
  chat.say("/status");
  await chat.expect("Session: kept-session");
});
