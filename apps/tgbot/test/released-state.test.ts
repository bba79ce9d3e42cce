import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import type { State } from "../src/state/format.js";
import answers from "./fixtures/released/answers.json" with { type: "json" };
import { FRIEND, minutesAgo, OWNER, setScene } from "./harness.js";

// The first release wrote the state, and was killed. The answers are its own, on starting again a day later.
test("the state that the first release left gives what that release made of it", async () => {
  const { telegram, model, repo, chat, start, stateDir, statePath } = await setScene();
  cpSync(new URL("fixtures/released/state", import.meta.url), stateDir, { recursive: true });
  const state: State = JSON.parse(readFileSync(statePath, "utf8"));
  const jobs = state.jobs.map((job) => ({ ...job, ...minutesAgo(24 * 60) }));
  writeFileSync(statePath, JSON.stringify({ ...state, jobs }));
  const friend = telegram.chat({ user: FRIEND });
  const topic = telegram.chat({ user: OWNER, id: -100, topic: 5 });

  await start();
  await friend.expect("Changed 1 file");
  const question = await topic.expect("Still run it?");
  expect({ 7001: chat.messages, 7002: friend.messages, "-100/5": topic.messages }).toMatchObject(
    answers.said,
  );

  chat.say("Again");
  await chat.expect("Echo: Again");
  const history = JSON.stringify(model.requests[0]?.history).replaceAll(repo.dir, "WORKSPACE");
  expect(JSON.parse(history)).toEqual(answers.history);

  telegram.api.files.set("file-8", Buffer.from("the plan\n"));
  await topic.press(question, "Run it");
  await topic.expect("Echo: </file>");
  expect(model.requests[1]?.prompt).toMatch(/^hang\n.*Read this\n\n<file name="plan.txt">\nthe plan\n/s);

  const held = [{ text: "Skip", callback_data: `skip:${state.jobs[0]?.id}` }];
  expect(await chat.press({ ...question, buttons: held }, "Skip")).toBe("Skipped.");
});
