import { expect, test } from "vitest";
import { setScene } from "./harness.js";

test("what the client has styled reaches the model as it was typed", async () => {
  const { telegram, chat, start, prompts, settled } = await setScene();
  await start();
  const items = ["Lint", "Test"].map((text, index) => ({
    label: `${index + 1}.`,
    blocks: [{ type: "paragraph", text }],
  }));
  const full = `__a__${"b".repeat(4095)}`;
  telegram.api.files.set("log", Buffer.from("Failed"));

  chat.type("In pkg/__init__.py, make `a` || b || c");
  chat.send({ rich_message: { blocks: [{ type: "list", items }] } });
  chat.say("Why?", {
    reply_to_message: { message_id: 1, document: { file_id: "log", file_name: "ci.log" } },
  });
  chat.type(full);
  chat.say("c");
  await settled();

  expect(prompts()).toEqual([
    "In pkg/__init__.py, make `a` || b || c",
    "1. Lint\n2. Test",
    '<in-reply-to>\n<file name="ci.log">\nFailed\n</file>\n</in-reply-to>\n\nWhy?',
    `${full}c`,
  ]);
});

test("each message that cannot be read is answered, and an album once", async () => {
  const { chat, start } = await setScene();
  await start();
  for (const kind of ["voice", "sticker", "live_photo", "yet_to_come"]) chat.send({ [kind]: {} });
  for (const file_id of ["a", "b"]) chat.send({ photo: [{ file_id }], media_group_id: "1" });
  chat.say("last");
  await chat.expect("Echo: last");
  await chat.expect("Sorry", 5);
  expect(chat.messages.filter(({ text }) => text.startsWith("Sorry"))).toHaveLength(5);
});
