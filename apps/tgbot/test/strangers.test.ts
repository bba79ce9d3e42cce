import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { kill, OWNER, runApproved, STRANGER, setScene } from "./harness.js";

test("nothing of a stranger, an anonymous admin or a channel is served, stored or shown to the model", async () => {
  const { telegram, model, start, settled, statePath } = await setScene();
  await start({ TGBOT_ALLOWED_USERS: `${OWNER} 1087968824` });
  const direct = telegram.chat({ user: STRANGER });
  const group = telegram.chat({ user: OWNER, id: -100 });
  direct.say("intruder");
  direct.upload("intruder.txt", "intruder");
  telegram.chat({ user: STRANGER, id: -100 }).say("intruder");
  telegram.chat({ user: 1087968824, id: -100 }).say("intruder");
  group.say("intruder", { sender_chat: { id: -100, type: "supergroup" } });
  group.say("intruder", { from: undefined });
  group.say("hello", { reply_to_message: { message_id: 1, text: "intruder" }, message_thread_id: 1 });

  await group.expect("Echo: hello");
  await settled();
  expect(model.requests).toHaveLength(1);
  expect(JSON.stringify(model.requests) + readFileSync(statePath, "utf8")).not.toContain("intruder");
  expect(direct.messages).toEqual([]);
  expect(telegram.violations).toEqual([]);
});

test("a stranger in the owner's group can neither approve nor stop", async () => {
  const { telegram, repo, start } = await setScene();
  await start();
  const owner = telegram.chat({ user: OWNER, id: -100 });
  const stranger = telegram.chat({ user: STRANGER, id: -100 });
  owner.say("run: touch ran");
  const request = await owner.expect("Run this command?");
  stranger.say("/stop");
  expect(await stranger.press(request, "Yes")).toBe("You may not use this bot.");
  expect(await owner.press(request, "No")).toBe("Refused.");
  await owner.expect("Result:");
  expect(repo.exists("ran")).toBe(false);
});

test("with an empty list, a private sender learns their own id, once, and nobody is served", async () => {
  const { telegram, model, chat, start, confirmed } = await setScene();
  await start({ TGBOT_ALLOWED_USERS: "" });
  const group = telegram.chat({ user: STRANGER, id: -100 });
  group.say("hello");
  chat.say("hello");
  chat.say("/status");
  await chat.expect("id");
  await confirmed();
  expect(chat.messages.map(({ text }) => text)).toEqual([`Your Telegram user id is ${OWNER}.`]);
  expect([group.messages, model.requests]).toEqual([[], []]);
});

test("what someone queued does not run once they are off the list", async () => {
  const { telegram, chat, start, prompts, confirmed, settled } = await setScene();
  const first = await start();
  chat.say("hang");
  chat.say("queued");
  await confirmed();
  await kill(first);
  await start({ TGBOT_ALLOWED_USERS: String(STRANGER) });
  telegram.chat({ user: STRANGER }).say("hello");
  await settled();
  expect(prompts().filter((prompt) => prompt !== "hang")).toEqual(["hello"]);
});

test("the token is in no child's environment, prompt, message or log", async () => {
  const { telegram, model, repo, chat, start } = await setScene();
  const token = telegram.env.TELEGRAM_BOT_TOKEN;
  const bot = await start({ A_COPY: token, DEBUG: "*" });
  await runApproved(chat, "env > seen.txt");
  await chat.expect("Result:");
  expect(repo.read("seen.txt")).toContain("PATH=");

  telegram.fail("sendMessage", { code: 500, description: `No route for /bot${token}/sendMessage` });
  telegram.fail("sendMessage", "reset");
  chat.say(`is it ${token}?`);
  await chat.expect("Echo: is it [redacted]?");
  expect(bot.output.stderr).toContain("/bot[redacted]/");
  expect(JSON.stringify([repo.read("seen.txt"), model.requests, chat.messages, bot.output])).not.toContain(
    token,
  );
});
