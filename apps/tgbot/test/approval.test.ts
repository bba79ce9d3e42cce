import { expect, test } from "vitest";
import { FRIEND, kill, obey, setScene } from "./harness.js";

test("a double tap runs the command once, and the buttons go", async () => {
  const { telegram, repo, chat, start } = await setScene();
  await start();
  chat.say("run: echo '<once>' >> log");
  const request = await chat.expect("Run this command?\n\necho '<once>' >> log");
  expect(repo.exists("log")).toBe(false);
  const answers = await Promise.all([chat.press(request, "Yes"), chat.press(request, "Yes")]);
  expect(answers).toEqual(["Approved.", "That is no longer open."]);
  await chat.expect("Result:");
  expect(repo.read("log")).toBe("<once>\n");
  expect(await chat.expect("Approved.")).toMatchObject({ id: request.id, buttons: [] });
  expect(telegram.violations).toEqual([]);
});

test("an unanswered request expires as a refusal", async () => {
  const { repo, chat, start } = await setScene();
  await start({ TGBOT_APPROVAL_SECONDS: "1" });
  chat.say("run: touch ran");
  await chat.expect(/Result:.*nobody answered/);
  expect((await chat.expect("Expired")).buttons).toEqual([]);
  expect(repo.exists("ran")).toBe(false);
});

test("Always holds for that conversation only, and a reply refuses with a reason", async () => {
  const { telegram, repo, chat, start } = await setScene();
  await start();
  chat.say("run: echo x >> log");
  await chat.press(await chat.expect("Run this command?"), "Always");
  chat.say("run: echo x >> log");
  await chat.expect("Result:", 2);

  const other = telegram.chat({ user: FRIEND });
  other.say("run: echo x >> log");
  const request = await other.expect("Run this command?");
  expect(await chat.press(request, "Yes")).toBe("That is no longer open.");
  other.say("use printf", { reply_to_message: { message_id: request.id } });
  await other.expect(/Result:.*use printf/);
  expect(repo.read("log")).toBe("x\nx\n");
});

test("a button from before a crash approves nothing after it", async () => {
  const { chat, start } = await setScene();
  const first = await start();
  chat.say("run: echo first");
  const old = await chat.expect("Run this command?");
  await kill(first);
  await start();
  chat.say("run: echo second");
  await chat.expect("Run this command?", 2);
  expect(await chat.press(old, "Yes")).toBe("That is no longer open.");
});

test("a long command is shown whole, with its hidden characters revealed", async () => {
  const command = `echo ${"x".repeat(5000)}; echo \u202Eend`;
  const { chat, start } = await setScene((request) => obey({ ...request, prompt: `run: ${command}` }));
  await start();
  chat.say("go");
  expect((await chat.expect("echo \\u202eend")).buttons).toHaveLength(3);
  const shown = chat.messages.filter(({ html }) => html?.includes("<pre>")).map(({ text }) => text);
  expect(shown.join("")).toContain("x".repeat(5000));
});

test("a request that Telegram will not take counts as refused", async () => {
  const { telegram, chat, start } = await setScene();
  await start();
  const refusal = { code: 403, description: "Forbidden" };
  telegram.fail("sendMessage", refusal, { when: (params) => params.reply_markup !== undefined });
  chat.say("run: touch ran");
  await chat.expect(/Result:.*could not be shown/);
});
