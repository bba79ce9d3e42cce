import { expect, test } from "vitest";
import { inert } from "../src/index.js";
import { decodeText } from "../src/text.js";

const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");

test.each([
  ["UTF-8", Buffer.from("café"), "café"],
  ["UTF-8 with a byte order mark", Buffer.from("\ufeffcafé"), "café"],
  ["UTF-16 LE", utf16("café"), "café"],
  ["UTF-16 BE", utf16("café").swap16(), "café"],
  ["UTF-8 with one stray byte", Buffer.concat([Buffer.from("café "), Buffer.of(0xe9)]), "café \ufffd"],
])("%s is decoded", (_, bytes, text) => {
  expect(decodeText(bytes)).toBe(text);
});

test("every control and every mark that reorders text is spelled out, but tab and line feed", () => {
  expect(inert("\x1b[2J\r\u009b\u202e\u2066\u200f\u061c\té\n")).toBe(
    "\\u001b[2J\\u000d\\u009b\\u202e\\u2066\\u200f\\u061c\té\n",
  );
});
