import { readFileSync, statSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { plainFolder, toolbox } from "./toolbox.js";

const FORMS: [string, (text: string) => Buffer][] = [
  ["LF", (text) => Buffer.from(text)],
  ["CRLF with a BOM", (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`)],
  ["UTF-16", (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le")],
  ["big-endian UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16()],
];

const latin1 = (text: string): Buffer => Buffer.from(text, "latin1");

async function edit(content: string | Buffer, input: object) {
  const folder = plainFolder({ "a.txt": content });
  const result = await toolbox(folder.dir).call("edit_file", { path: "a.txt", ...input });
  return { ...result, bytes: readFileSync(folder.path("a.txt")) };
}

describe.each(FORMS)("a file saved as %s", (_, save) => {
  test.each([
    ["edit_file", { old_string: "one\ntwo", new_string: "one\n$& ü\n2" }],
    ["write_file", { content: "café €\none\n$& ü\n2\nend" }],
  ])("keeps its form and mode through %s", async (tool, input) => {
    const folder = plainFolder({ "a.txt": save("café €\none\ntwo\nend") });
    folder.sh("chmod 750 a.txt");
    expect(await toolbox(folder.dir).call(tool, { path: "a.txt", ...input })).toMatchObject({
      status: "ok",
      summary: "+2 -1",
    });
    expect(readFileSync(folder.path("a.txt"))).toEqual(save("café €\none\n$& ü\n2\nend"));
    expect(statSync(folder.path("a.txt")).mode & 0o777).toBe(0o750);
  });
});

describe("edit_file", () => {
  test("keeps each line's ending in a file that mixes them", async () => {
    const { bytes } = await edit("a\nb\r\nc\nd\r\n", {
      old_string: "a\nb\nc\nd\n",
      new_string: "a\nb1\nb2\nc\nd\n",
    });
    expect(bytes.toString()).toBe("a\nb1\r\nb2\r\nc\nd\r\n");
  });

  test("keeps the bytes of a code page that it does not know", async () => {
    const high = Buffer.from(Array.from({ length: 128 }, (_, index) => 128 + index));
    const { bytes } = await edit(Buffer.concat([high, Buffer.from("old")]), {
      old_string: "old",
      new_string: "new",
    });
    expect(bytes).toEqual(Buffer.concat([high, Buffer.from("new")]));
  });

  test("writes UTF-8 into a UTF-8 file that has a stray byte", async () => {
    const around = (text: string) => Buffer.concat([Buffer.from(text), Buffer.of(0xff, 0x0a)]);
    const { bytes } = await edit(around("café olé "), { old_string: "café", new_string: "thé 語" });
    expect(bytes).toEqual(around("thé 語 olé "));
  });

  test("gives a unified diff", async () => {
    expect(await edit("a\nb\n", { old_string: "b", new_string: "c" })).toMatchObject({
      diff: "--- a/a.txt\n+++ b/a.txt\n@@ -1,2 +1,2 @@\n a\n-b\n+c\n",
      changed: ["a.txt"],
    });
  });

  test("replaces every match only when told to", async () => {
    const { bytes } = await edit("x\r\ny\r\nx\r\n", { old_string: "x\n", new_string: "", replace_all: true });
    expect(bytes.toString()).toBe("y\r\n");
  });

  test.each([
    ["several matches", "x\ny\nx\n", "x", "2 times (lines 1, 3)"],
    ["overlapping matches", "aaa", "aa", "2 times"],
    [
      "other white space",
      "top\n\tif (a) {\n\t\tgo();\n",
      "  if (a) {\n    go();",
      "line 2, differs only in white space:\n\tif (a) {\n\t\tgo();",
    ],
    [
      "a near miss",
      "let a;\nconst total = sum(items);\n",
      "const total = add(items);",
      "line 2, is this:\nconst total = sum(items);",
    ],
    ["nothing alike", "abc", "xyz", "Nothing in it comes near"],
    ["a binary file", "a\0b", "a", "binary"],
    ["a byte that did not decode", latin1("a\ncafé"), "a\ncaf\ufffd", "not UTF-8: line 2"],
    ["a guess at such a byte", latin1("é\nb\ncafé"), "café", "not UTF-8: line 3"],
    ["UTF-16 that is cut", Buffer.of(0xff, 0xfe, 0x61, 0, 0x62), "a", "half a character"],
  ])("explains %s and changes nothing", async (_, content, old_string, words) => {
    expect(await edit(content, { old_string, new_string: "語" })).toMatchObject({
      status: "error",
      output: expect.stringContaining(words),
      bytes: Buffer.from(content),
    });
  });
});

describe("write_file over a file that is not UTF-8", () => {
  const before = "café\r\none\r\ncafè\r\n";

  test.each([
    ["keeps the lines that it repeats", "caf\ufffd\ntwo\ncaf\ufffd\n", "+1 -1", "café\r\ntwo\r\ncafè\r\n"],
    ["can drop them", "one\n", "+0 -2", "one\r\n"],
    ["does not change one", "caf\ufffd!\none\n", "not UTF-8: line 1", before],
    ["does not pick among look-alikes", "caf\ufffd\n", "not UTF-8: line 1", before],
  ])("%s", async (_, content, words, after) => {
    const folder = plainFolder({ "a.txt": latin1(before) });
    expect((await toolbox(folder.dir).call("write_file", { path: "a.txt", content })).output).toContain(
      words,
    );
    expect(readFileSync(folder.path("a.txt"), "latin1")).toBe(after);
  });
});

describe("outside a repository", () => {
  test("an edit asks first, with its diff, and a no reaches the model with its reason", async () => {
    const folder = plainFolder();
    const { call, asked } = toolbox(folder.dir, {
      approve: async () => ({ status: "denied", reason: "use docs/" }),
    });
    const result = await call("write_file", { path: "new/a.txt", content: "hi\n" });
    expect(result).toMatchObject({ status: "refused", output: expect.stringContaining("use docs/") });
    expect(asked).toMatchObject([{ kind: "edit", diff: expect.stringContaining("+hi") }]);
    expect(folder.exists("new")).toBe(false);
  });

  test.each(["old.txt", "new.txt"])("what the person saves to %s while being asked is kept", async (path) => {
    const folder = plainFolder({ "old.txt": "old" });
    const { call } = toolbox(folder.dir, {
      async approve() {
        folder.write({ [path]: "mine" });
        return { status: "approved" };
      },
    });
    expect((await call("write_file", { path, content: "agent" })).status).toBe("error");
    expect(folder.read(path)).toBe("mine");
  });

  test("git_commit says why it cannot work", async () => {
    const result = await toolbox(plainFolder().dir).call("git_commit", { message: "Save" });
    expect(result).toMatchObject({
      status: "error",
      output: expect.stringContaining("not a git repository"),
    });
  });
});
