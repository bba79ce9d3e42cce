import { mkdirSync, rmSync } from "node:fs";
import { isAlive, waitFor } from "@handrail/testkit";
import { expect, test } from "vitest";
import { kill, minutesAgo, STRANGER, setScene, startSleeper } from "./harness.js";

test("after kill -9 the interrupted turn is named and not run again, and the queue goes on", async () => {
  const { model, chat, start, prompts, confirmed } = await setScene();
  const first = await start();
  chat.say("hang");
  chat.say("queued");
  await confirmed();
  await waitFor("the turn", () => prompts().length);
  await kill(first);

  await start();
  await chat.expect(/interrupted.*“hang”/);
  await chat.expect("Echo: queued");
  expect(model.requests).toHaveLength(2);
  expect(JSON.stringify(model.requests[1]?.history)).toContain("hang");
});

test("an update that was stored but never confirmed runs once", async () => {
  const { telegram, chat, start, prompts, settled } = await setScene();
  const endFault = telegram.fail("getUpdates", "silence", {
    times: 99,
    when: ({ offset }) => Boolean(offset),
  });
  const first = await start();
  chat.say("once");
  await chat.expect("Echo: once");
  await kill(first);
  endFault();
  expect(telegram.api.updates.pending).toHaveLength(1);

  await start();
  await settled();
  expect(prompts()).toEqual(["once"]);
});

test("an update that cannot be stored is neither confirmed nor run", async () => {
  const { telegram, chat, start, prompts, statePath } = await setScene();
  const bot = await start();
  rmSync(statePath);
  mkdirSync(statePath);
  chat.say("hello");
  const { exitCode, stderr } = await bot.finished;
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining("Cannot save")]);
  expect([telegram.api.updates.pending.length, prompts()]).toEqual([1, []]);
});

test("an answer that Telegram had not taken is sent after a crash", async () => {
  const { telegram, chat, start, prompts } = await setScene();
  const endFault = telegram.fail("sendMessage", "bad-gateway", {
    times: 99,
    when: ({ text }) => text === "Echo: hi",
  });
  const first = await start();
  chat.say("hi");
  await waitFor("a failed send", () => first.output.stderr.includes("Sending to chat"));
  await kill(first);
  endFault();
  await start();
  await chat.expect("Echo: hi");
  expect(prompts()).toEqual(["hi"]);
});

test("instructions older than ten minutes wait for a yes, also across a restart", async () => {
  const { chat, start, prompts, settled } = await setScene();
  chat.say("wanted", minutesAgo(600));
  chat.say("/undo", minutesAgo(11));
  chat.say("recent", minutesAgo(8));
  const first = await start();
  const wanted = await chat.expect(/10 hours ago.*“wanted”/);
  const unwanted = await chat.expect(/11 minutes ago.*“\/undo”/);
  await chat.expect("Echo: recent");
  await kill(first);

  await start();
  expect(await chat.press(unwanted, "Skip")).toBe("Skipped.");
  expect(await chat.press(unwanted, "Run it")).toBe("That is no longer open.");
  await Promise.all([chat.press(wanted, "Run it"), chat.press(wanted, "Run it")]);
  await settled();
  expect(prompts()).toEqual(["recent", "wanted"]);
});

test.each([0, 100])(
  "an old press behind %i other updates is not acted on until it is made again",
  async (others) => {
    const { telegram, repo, chat, start, settled } = await setScene();
    const first = await start();
    chat.say("write: a.txt a");
    const summary = { ...(await chat.expect("Changed")), ...minutesAgo(60) };
    await settled();
    await kill(first);

    for (let sent = 0; sent < others; sent++) telegram.chat({ user: STRANGER, id: -100 }).say("chatter");
    const [answer] = await Promise.all([chat.press(summary, "Undo"), start()]);
    expect([answer, repo.exists("a.txt")]).toEqual([expect.stringContaining("Press it again"), true]);
    await chat.press(summary, "Undo");
    await settled();
    expect(repo.exists("a.txt")).toBe(false);
  },
);

test("SIGTERM ends the running command, says so, keeps the queue and exits with 0", async () => {
  const { chat, start, prompts, confirmed } = await setScene();
  const first = await start();
  const pid = await startSleeper(chat);
  chat.say("queued");
  await confirmed();
  first.child.kill("SIGTERM");
  expect((await first.finished).exitCode).toBe(0);
  expect([isAlive(pid), prompts().length]).toEqual([false, 1]);

  await start();
  await chat.expect("Echo: queued");
  expect(chat.messages.filter(({ text }) => text.includes("was interrupted"))).toHaveLength(1);
});
