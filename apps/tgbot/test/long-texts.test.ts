import { expect, test } from "vitest";
import { setScene } from "./harness.js";

test("a 12,000-character answer with emoji and an unclosed fence arrives whole and in order", async () => {
  const lines = Array.from({ length: 500 }, (_, index) => `if (a < ${index} && b) 👩‍💻😀;`);
  const text = `Here & <there>:\n\n\`\`\`js\n${lines.join("\n")}\nthe end`;
  const { telegram, chat, start } = await setScene(() => ({ text }), { rateLimits: true });
  await start();
  chat.say("go");
  await chat.expect("the end");
  const answer = chat.messages.filter(({ html }) => html?.includes("<pre>")).map((message) => message.text);
  expect(text.length).toBeGreaterThan(12_000);
  expect(answer.join("\n")).toBe(text.replace("```js\n", ""));
  expect(telegram.violations).toEqual([]);
});

test("rejected markup is sent again as plain text", async () => {
  const { telegram, chat, start } = await setScene();
  await start();
  const rejection = { code: 400, description: "Bad Request: can't parse entities" };
  telegram.fail("sendMessage", rejection, { when: ({ text = "" }) => text.includes("<b>") });
  chat.say("**a** < [b](https://example.invalid)");
  expect(await chat.expect("Echo")).toMatchObject({
    text: "Echo: a < b (https://example.invalid)",
    html: undefined,
  });
});

test("many steps share one progress message, within Telegram's rates", async () => {
  const { telegram, chat, start } = await setScene(
    ({ step }) =>
      step < 20 ? { calls: [{ name: "read_file", input: { path: "notes.txt" } }] } : { text: "Read." },
    { rateLimits: true },
  );
  await start();
  chat.say("go");
  await chat.expect("Read.");
  await chat.expect(/Worked for.*✓ read_file notes.txt/s);
  expect([chat.messages.length, telegram.violations]).toEqual([2, []]);
});

test("a notice comes with the answer, where no progress line can push it out", async () => {
  const { repo, chat, start } = await setScene();
  repo.write({ "AGENTS.md": "Be brief.\n".repeat(7000) });
  await start();
  chat.say("go");
  await chat.expect(/Echo: go\n\n.*AGENTS.md is over 64 KiB/);
});

test("a prompt that Telegram split in three is one turn", async () => {
  const { chat, start, prompts, settled } = await setScene();
  await start({ TGBOT_MESSAGES_PER_MINUTE: "2" });
  const parts = ["a".repeat(4096), "b".repeat(3900), "the end"];
  for (const text of [...parts, "another"]) chat.say(text);
  await settled();
  expect(prompts()).toEqual([`${parts[0]}${parts[1]}\n${parts[2]}`, "another"]);
});

test("a paste past the limit is refused whole", async () => {
  const { chat, start, prompts, settled } = await setScene();
  await start();
  for (let part = 0; part < 60; part++) chat.say("x".repeat(4000));
  await chat.expect("over 200,000 characters");
  await settled();
  expect(prompts()).toEqual([]);
});

test("text files become part of the prompt, however they were saved", async () => {
  const { telegram, chat, start, prompts, settled } = await setScene();
  await start();
  telegram.fail("download", "bad-gateway");
  chat.upload("a.ts", Buffer.from("\uFEFFgrüße", "utf16le"), { caption: "compare", media_group_id: "1" });
  chat.upload("b.txt", Buffer.from("café", "latin1"), { media_group_id: "1" });
  await settled();
  expect(prompts()).toEqual([
    'compare\n\n<file name="a.ts">\ngrüße\n</file>\n\n<file name="b.txt" warning="Not UTF-8: bytes did not decode, first on line 1. Tell the person.">\ncaf\uFFFD\n</file>',
  ]);
});

test("other media get a polite line, and Telegram's own notes none", async () => {
  const { chat, start, prompts, settled } = await setScene();
  await start();
  chat.send({ forum_topic_created: { name: "x" } });
  chat.send({ photo: [{ file_id: "p" }], caption: "look" });
  chat.upload("big.log", "x".repeat(200_001));
  chat.upload("a.bin", Buffer.from([1, 0, 2]));
  await chat.expect("Sorry, I can only read text", 3);
  await settled();
  expect([chat.messages.filter(({ text }) => text.startsWith("Sorry")).length, prompts()]).toEqual([3, []]);
});

test("a forwarded command is only text, and a link keeps its address", async () => {
  const { chat, start, prompts, settled } = await setScene();
  await start();
  chat.say("/clear", { forward_origin: { type: "hidden_user" } });
  chat.say("see this now", {
    entities: [{ type: "text_link", offset: 4, length: 4, url: "https://a.invalid/" }],
  });
  await settled();
  expect(prompts()).toEqual(["Forwarded message:\n/clear", "see this (https://a.invalid/) now"]);
});
