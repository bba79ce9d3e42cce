import { waitFor } from "@handrail/testkit";
import { expect, test } from "vitest";
import { FRIEND, obey, runApproved, setScene } from "./harness.js";

const CONFLICT = { code: 409, description: "Conflict: terminated by other getUpdates request" };
const flood = (retryAfter: number) => ({ code: 429, description: "Too Many Requests", retryAfter });

test.each([
  ["a 429", flood(1)],
  ["a 500", { code: 500, description: "Internal Server Error" }],
  ["a proxy's error page", "bad-gateway"],
  ["a reset connection", "reset"],
] as const)("it recovers from %s at start, in a poll and in a send", async (_name, fault) => {
  const { telegram, chat, start, settled } = await setScene();
  for (const method of ["getMe", "getUpdates", "sendMessage"]) telegram.fail(method, fault);
  await start();
  chat.say("hello");
  await settled();
  expect(chat.messages.filter(({ text }) => text === "Echo: hello")).toHaveLength(1);
});

test("it recovers from a poll that never answers, a passing conflict and a webhook", async () => {
  const { telegram, chat, start } = await setScene();
  telegram.fail("getUpdates", "silence");
  telegram.fail("getUpdates", CONFLICT);
  telegram.api.updates.webhook = true;
  await start({ TGBOT_POLL_SECONDS: "1" });
  chat.say("hello");
  await chat.expect("Echo: hello");
});

test("a chat that must wait out retry_after gets no more sends, and holds up no other", async () => {
  const { telegram, chat, start } = await setScene();
  const bot = await start();
  telegram.fail("sendMessage", flood(3600));
  chat.say("/status");
  await waitFor("the 429", () => bot.output.stderr.includes("429"));
  chat.say("hello");
  const other = telegram.chat({ user: FRIEND });
  other.say("hello");
  await other.expect("Echo: hello");
  bot.child.kill("SIGTERM");
  expect([(await bot.finished).exitCode, chat.messages]).toEqual([0, []]);
});

test.each([
  ["repeated conflicts", { ...CONFLICT, retryAfter: 0.01 }, "Another program is using this bot's token"],
  ["a revoked token", { code: 401, description: "Unauthorized" }, "Check TELEGRAM_BOT_TOKEN"],
])("it exits with 1 after %s", async (_name, fault, line) => {
  const { telegram, launch } = await setScene();
  telegram.fail("getUpdates", fault, { times: 99 });
  const { exitCode, stderr } = await launch().finished;
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining(line)]);
});

test("an answer that meets a revoked token is kept for the next start", async () => {
  const { telegram, chat, start, prompts } = await setScene();
  const first = await start();
  const endFault = telegram.fail("sendMessage", { code: 401, description: "Unauthorized" }, { times: 99 });
  chat.say("hello");
  const { exitCode, stderr } = await first.finished;
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining("Check TELEGRAM_BOT_TOKEN")]);
  endFault();
  await start();
  await chat.expect("Echo: hello");
  expect(prompts()).toEqual(["hello"]);
});

test("a diff that cannot be uploaded is given up, and the chat goes on", async () => {
  const { telegram, chat, start } = await setScene();
  await start();
  telegram.fail("sendDocument", flood(0.01), { times: Number.POSITIVE_INFINITY });
  for (const text of [`write: long.txt ${"line ".repeat(700)}`, "/diff", "next"]) chat.say(text);
  await chat.expect("The diff could not be sent as a file (429");
  await chat.expect("Echo: next");
});

test("update ids may start again lower, even at one that was used", async () => {
  const { telegram, chat, start, settled } = await setScene();
  await start({ TGBOT_POLL_SECONDS: "1" });
  const { nextId } = telegram.api.updates;
  chat.say("before");
  await settled();
  const polls = () => telegram.calls.filter(({ method }) => method === "getUpdates");
  await waitFor("a quiet poll", () => polls().at(-1)?.params.offset === undefined);
  telegram.api.updates.nextId = nextId;
  chat.say("after");
  await chat.expect("Echo: after");
});

test("a message that Telegram refuses for good, or a failing model, does not block the chat", async () => {
  const { telegram, chat, start } = await setScene((request) =>
    request.prompt.endsWith("two") ? { status: 401, message: "Bad key" } : obey(request),
  );
  await start();
  telegram.fail(
    "sendMessage",
    { code: 403, description: "Forbidden" },
    { when: ({ text }) => text === "Echo: one" },
  );
  for (const text of ["one", "two", "three"]) chat.say(text);
  await chat.expect("AI_API_KEY");
  await chat.expect("Echo: three");
});

test("edits that keep failing are given up, and the answer still comes", async () => {
  const { telegram, chat, start } = await setScene();
  const bot = await start();
  telegram.fail("editMessageText", flood(0.01), { times: 99 });
  await runApproved(chat, "true");
  await chat.expect("Result:");
  await waitFor("the edit to be given up", () => bot.output.stderr.includes("Could not show a request"));
});
