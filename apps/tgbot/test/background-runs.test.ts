import type { BotMessage, TelegramChat } from "@handrail/testkit";
import { waitFor } from "@handrail/testkit";
import { expect, test } from "vitest";
import { kill, OWNER, obey, runApproved, setScene } from "./harness.js";

function report(chat: TelegramChat): Promise<BotMessage> {
  const hasApply = ({ buttons }: BotMessage): boolean => buttons.some(({ text }) => text === "Apply");
  return waitFor("the run's report", () => chat.messages.find(hasApply));
}

// The chat's next prompt names the task too, in the note that the run has ended.
const isChore = (prompt: string): boolean =>
  prompt.includes("the chore") && !prompt.includes("Background run");

const writeInBackground: typeof obey = (request) =>
  obey(isChore(request.prompt) ? { ...request, prompt: "write: chore.txt done" } : request);

test("a finished run is pushed to its topic, and its buttons outlive a restart and work during a turn", async () => {
  const { telegram, repo, start, settled, prompts } = await setScene(writeInBackground);
  const first = await start();
  const topic = telegram.chat({ user: OWNER, id: -100, topic: 5 });
  topic.say("/bg the chore");
  const message = await report(topic);
  expect(repo.exists("chore.txt")).toBe(false);
  await settled();
  await kill(first);

  await start();
  topic.say("hang");
  await waitFor("the turn", () => prompts().some((prompt) => prompt.endsWith("hang")));
  await topic.press(message, "Apply");
  await topic.expect("Applied to chore.txt");
  expect(repo.exists("chore.txt")).toBe(true);
  await topic.press(message, "Discard");
  await waitFor("the branch to go", () => repo.git("branch", "--list", "handrail/*") === "");
  expect(topic.messages.filter(({ buttons }) => buttons.length > 0)).toHaveLength(1);
  expect(telegram.violations).toEqual([]);
});

test("an Apply that waits for a step is not overtaken by Discard, and that turn gets no Undo", async () => {
  const { repo, chat, start } = await setScene(writeInBackground);
  await start();
  chat.say("/bg the chore");
  const message = await report(chat);
  await runApproved(chat, "touch mine.txt; until [ -e .git/go ]; do sleep 0.05; done");
  await waitFor("the step", () => repo.exists("mine.txt"));
  await chat.press(message, "Apply");
  expect(await chat.press(message, "Discard")).toMatch(/^\/apply .* is under way/);
  repo.write({ ".git/go": "" });
  await chat.expect("Applied to chore.txt");
  const { buttons } = await chat.expect("Changed 1 file:\n\nmine.txt");
  expect(buttons.map(({ text }) => text)).toEqual(["Diff", "Commit"]);
});

test("a scheduled run is pushed to its chat", async () => {
  const { chat, start } = await setScene(writeInBackground);
  await start();
  chat.say("/schedule every 2s the chore");
  expect((await report(chat)).buttons.map(({ text }) => text)).toEqual(["Apply", "Discard"]);
});
