import { isAlive, waitFor } from "@handrail/testkit";
import { expect, test } from "vitest";
import { FRIEND, OWNER, obey, setScene, startSleeper } from "./harness.js";

test("while a command runs, controls and other chats get through, and /stop ends its process tree", async () => {
  const { telegram, chat, start } = await setScene();
  await start();
  chat.say("write: a.txt a");
  const summary = await chat.expect("Changed");
  const pid = await startSleeper(chat);
  chat.say("next");
  chat.say("/status");
  await chat.expect(/Working on “run: sleep.*\nWaiting: 1 message/);
  expect(await chat.press(summary, "Undo")).toContain("Something is running");
  await chat.press(summary, "Diff");
  await chat.expect("+a");
  const other = telegram.chat({ user: FRIEND });
  other.say("/stop");
  other.say("hello");
  await other.expect("Echo: hello");
  expect(isAlive(pid)).toBe(true);

  chat.say("/stop@Handrail_Test_Bot");
  await chat.expect("Stopped.");
  await chat.expect("Echo: next");
  expect(isAlive(pid)).toBe(false);
});

test("/stop right behind a message, or during a request, leaves nothing to run", async () => {
  const { repo, chat, start, settled, prompts } = await setScene();
  await start();
  chat.say("write: a.txt a");
  chat.say("/stop");
  chat.say("run: touch ran");
  const request = await chat.expect("Run this command?");
  chat.say("/stop");
  expect(await chat.press(request, "Yes")).toBe("That is no longer open.");
  await settled();
  expect([prompts(), repo.status()]).toEqual([["run: touch ran"], []]);
});

test("each /stop takes the next message, also while the one before is still winding up", async () => {
  const { repo, chat, start, settled, prompts } = await setScene();
  await start();
  chat.say("hang");
  await waitFor("the turn", () => prompts().length);
  for (const text of ["write: a.txt a", "/stop", "/stop", "last"]) chat.say(text);
  await chat.expect("Echo: last");
  await settled();
  expect(repo.status()).toEqual([]);
  await chat.expect("Stopped. That was “write: a.txt a”");
});

test("a crowd of turns that hang keeps nobody out, and one that is stopped before its start never runs", async () => {
  const { telegram, chat, start, prompts } = await setScene();
  await start();
  const crowd = Array.from({ length: 20 }, (_, index) => telegram.chat({ user: OWNER, id: -100 - index }));
  for (const group of crowd) group.say("hang");
  for (const text of ["unwanted", "/stop", "hello"]) chat.say(text);
  await chat.expect("Stopped. That was “unwanted”");
  await chat.expect("Echo: hello");
  await waitFor("all turns", () => prompts().length > crowd.length);
  expect(prompts().filter((prompt) => prompt !== "hang")).toEqual(["hello"]);
});

test("each topic has its own session, and its messages run in order", async () => {
  const { telegram, model, start } = await setScene();
  await start();
  const topics = [5, 6, 7].map((topic) => telegram.chat({ user: OWNER, id: -100, topic }));
  for (const turn of [1, 2, 3]) for (const [index, topic] of topics.entries()) topic.say(`${index}-${turn}`);
  topics[0]?.say("/clear@another_bot");
  for (const [index, topic] of topics.entries()) {
    await topic.expect("Echo", 3);
    const own = [1, 2, 3].map((turn) => `${index}-${turn}`);
    expect(topic.messages.flatMap(({ text }) => /^Echo: (.*)/.exec(text)?.[1] ?? [])).toEqual(own);
    const history = model.requests.find(({ prompt }) => prompt === `${index}-3`)?.history ?? [];
    expect(history.flatMap((item) => (item.kind === "user" ? item.text : []))).toEqual(own);
  }
  expect(telegram.violations).toEqual([]);
});

test("a group that has used up its rate still gets the answer to a control", async () => {
  const { telegram, start } = await setScene(obey, { rateLimits: true });
  // At this speed, no turn comes free again during the test.
  await start({ TGBOT_SEND_SPEED: "0.1" });
  const group = telegram.chat({ user: OWNER, id: -100 });
  for (let sent = 0; sent < 12; sent++) group.say(`message ${sent}`);
  await waitFor("the rate to be used up", () => group.messages.length >= 9);
  group.say("/stop");
  await group.expect("Stopped.");
  expect([group.messages.length, telegram.violations]).toEqual([10, []]);
});

test("a sender over the queue limit or the rate is told so", async () => {
  const { telegram, chat, start, prompts } = await setScene();
  await start({ TGBOT_QUEUE_LIMIT: "2", TGBOT_MESSAGES_PER_MINUTE: "3" });
  for (const text of ["hang", "second", "third"]) chat.say(text);
  await chat.expect(/queue is full: the limit is 2 messages.*“third”/);

  const other = telegram.chat({ user: FRIEND });
  for (const text of ["a", "b", "c"]) {
    other.say(text);
    await other.expect(`Echo: ${text}`);
  }
  other.say("d");
  await other.expect(/limit is 3 a minute.*“d”/);
  await waitFor("the first turn", () => prompts().includes("hang"));
  chat.say("/stop");
  await chat.expect("Echo: second");
  const lastLines = prompts().map((prompt) => prompt.split("\n").at(-1));
  expect(lastLines.toSorted()).toEqual(["a", "b", "c", "hang", "second"]);
});
