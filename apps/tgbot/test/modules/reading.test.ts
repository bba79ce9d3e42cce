import type { Message, MessageEntity, RichBlock } from "grammy/types";
import { expect, test } from "vitest";
import { withMarks } from "../../src/receive/marks.js";
import { readMessage } from "../../src/receive/message.js";
import { readRich } from "../../src/receive/rich.js";
import type { Config } from "../../src/start/config.js";

const at = (type: string, offset: number, length: number, more = {}) =>
  ({ type, offset, length, ...more }) as MessageEntity;

test.each([
  ["pkg/__init__.py", "pkg/init.py", [at("url", 4, 7), at("italic", 4, 4)]],
  [
    "😀 a **b** ||c|| ~~d~~ `e`",
    "😀 a b c d e",
    [at("bold", 5, 1), at("spoiler", 7, 1), at("strikethrough", 9, 1), at("code", 11, 1)],
  ],
  ["**a __b__**", "a b", [at("italic", 2, 1), at("bold", 0, 3)]],
  ["**see @me**", "see @me", [at("bold", 0, 4), at("mention", 4, 3), at("bold", 4, 3)]],
  ["```py\nx = 1\n```", "x = 1", [at("pre", 0, 5, { language: "py" })]],
  ["> a\n> **b**\nc", "a\nb\nc", [at("blockquote", 0, 4), at("bold", 2, 1)]],
  ["plain", "plain", [at("underline", 0, 5)]],
])("%j gets its marks back", (typed, text, entities) => {
  expect(withMarks(text, entities)).toBe(typed);
});

const paragraph = (text: unknown) => ({ type: "paragraph", text });
const item = (label: string, text: string, more = {}) => ({ label, blocks: [paragraph(text)], ...more });

test.each([
  [
    "1. one\n   - [x] in\n2. two",
    {
      type: "list",
      items: [
        {
          label: "1",
          blocks: [
            paragraph("one"),
            { type: "list", items: [item("•", "in", { has_checkbox: true, is_checked: true })] },
          ],
        },
        item("2.", "two"),
      ],
    },
  ],
  [
    "| a | b |\n| --- | --- |\n|  | c\\|d |\n| e |  |",
    {
      type: "table",
      cells: [[{ text: "a", rowspan: 2 }, { text: "b" }], [{ text: "c|d" }], [{ text: "e", colspan: 2 }]],
    },
  ],
  [
    "## pkg/__init__.py",
    { type: "heading", size: 2, text: ["pkg/", { type: "italic", text: "init" }, ".py"] },
  ],
  ["this (https://a.invalid)", paragraph({ type: "url", text: "this", url: "https://a.invalid" })],
  ["> said\n> \n> Ann", { type: "blockquote", blocks: [paragraph("said")], credit: "Ann" }],
  [
    "More\n\n```sh\nls\n```",
    { type: "details", summary: "More", blocks: [{ type: "pre", language: "sh", text: "ls" }] },
  ],
  ["[photo: not readable]\n\nThe bug", { type: "photo", photo: [], caption: { text: "The bug" } }],
  ["new", { type: "yet_to_come", text: "new" }],
])("a block of the editor reads as %j", (markdown, block) => {
  expect(readRich([block as RichBlock]).text).toBe(markdown);
});

const [OWNER, STRANGER, BOT] = [{ id: 1 }, { id: 2 }, { id: 3, username: "our_bot" }];

function read(fields: object) {
  const message = { date: 0, chat: { id: -1, type: "group" }, ...fields } as Message;
  const config = { allowedUsers: new Set([OWNER.id]) } as unknown as Config;
  return readMessage(message, { sender: OWNER.id, place: "-1" }, { username: "our_bot", config });
}

test.each([
  ["/commit Mend __init__.py", "/commit Mend init.py", at("italic", 13, 4)],
  ["/repair npm test", "/repair npm test", at("code", 8, 8)],
  ["/bg Run `make` twice", "/bg@our_bot Run make twice", at("code", 16, 4)],
  ["/diff", "/diff", at("bold", 0, 5)],
])("the command %j is read from its styled text", (line, text, entity) => {
  expect(read({ text, entities: [entity] })).toMatchObject({ job: { kind: "command", text: line } });
});

test.each([
  [
    "the bot's message",
    { reply_to_message: { from: BOT, text: "a b", entities: [at("code", 2, 1)] } },
    "a `b`",
  ],
  ["the picked part", { reply_to_message: { from: OWNER, text: "a b" }, quote: { text: "b" } }, "b"],
  ["a list", { reply_to_message: { from: OWNER, rich_message: { blocks: [paragraph("a")] } } }, "a"],
  [
    "one's own words elsewhere",
    { external_reply: { origin: { type: "user", sender_user: OWNER } }, quote: { text: "b" } },
    "b",
  ],
  [
    "no stranger's part",
    { reply_to_message: { from: STRANGER, text: "b" }, quote: { text: "b" } },
    /^\[Withheld/,
  ],
  [
    "no channel's words",
    { external_reply: { origin: { type: "channel" } }, quote: { text: "b" } },
    /^\[Withheld/,
  ],
])("a reply carries %s", (_what, fields, quoted) => {
  const text = typeof quoted === "string" ? quoted : expect.stringMatching(quoted);
  expect(read({ text: "Why?", ...fields })).toMatchObject({ job: { text: "Why?", quoted: { text } } });
});

test.each([
  [{ text: "Lunch, @ann?" }, false],
  [{ text: "@our_bot_2 go" }, false],
  [{ text: "Go, @Our_Bot" }, true],
  [{ text: "Bot, go", entities: [at("text_mention", 0, 3, { user: BOT })] }, true],
  [{ text: "@our_bot go", forward_origin: {} }, false],
  [{ text: "/diff" }, true],
  [{ text: "Yes", reply_to_message: { from: BOT } }, true],
  [{ text: "Yes", reply_to_message: { from: BOT, forum_topic_created: {} } }, false],
  [{ text: "Go", chat: { id: 1, type: "private" } }, true],
])("%j is addressed to the bot: %s", (fields, isAddressed) => {
  expect(read(fields)).toMatchObject({ status: "job", isAddressed });
});

test.each([
  [{ live_photo: {} }, "not-text"],
  [{ yet_to_come: {} }, "not-text"],
  [{ animation: {}, document: {} }, "not-text"],
  [{ rich_message: { blocks: [] } }, "not-text"],
  [{ pinned_message: {} }, "not-for-us"],
  [{ new_chat_members: [] }, "not-for-us"],
  [{ text: "/diff@other_bot" }, "not-for-us"],
  [{ text: "/diff@other_bot", chat: { id: 1, type: "private" } }, "job"],
])("%j is %s", (fields, status) => {
  expect(read(fields).status).toBe(status);
});
