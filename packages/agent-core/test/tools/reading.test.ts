import { describe, expect, test } from "vitest";
import { plainFolder, toolbox } from "./toolbox.js";

const numbered = (length: number): string[] => Array.from({ length }, (_, index) => `line ${index + 1}`);

describe("read_file", () => {
  test("its pages add up to the whole file", async () => {
    const lines = numbered(4500).map((line) => line.padEnd(300, "é"));
    const { call } = toolbox(plainFolder({ "long.txt": lines.join("\r\n") }).dir);
    const read: string[] = [];
    for (let offset = 1; offset; ) {
      const { output } = await call("read_file", { path: "long.txt", offset });
      const [page = "", note = ""] = output.split("\n\n");
      expect(page.length).toBeLessThan(41_000);
      read.push(...page.split("\n"));
      offset = Number(/offset (\d+)/.exec(note)?.[1]);
    }
    expect(read).toEqual(lines);
  });

  test("reads a range, and says when it starts past the end", async () => {
    const { call } = toolbox(plainFolder({ "a.txt": `${numbered(5).join("\n")}\n` }).dir);
    expect((await call("read_file", { path: "a.txt", offset: 4, limit: 2 })).output).toBe("line 4\nline 5");
    expect(await call("read_file", { path: "a.txt", offset: 6 })).toMatchObject({
      status: "error",
      output: expect.stringContaining("only 5 lines"),
    });
  });

  test.each([
    ["UTF-8 with a BOM", Buffer.from("\ufeffcafé\n")],
    ["UTF-16", Buffer.from("\ufeffcafé\r\n", "utf16le")],
    ["big-endian UTF-16", Buffer.from("\ufeffcafé\n", "utf16le").swap16()],
  ])("reads %s", async (_, bytes) => {
    const { call } = toolbox(plainFolder({ "a.txt": bytes }).dir);
    expect((await call("read_file", { path: "a.txt" })).output).toBe("café");
  });

  test.each([
    ["a stray byte in UTF-8", Buffer.concat([Buffer.from("café "), Buffer.of(0xff)]), "café \ufffd"],
    ["Latin-1", Buffer.from("café", "latin1"), "caf\ufffd"],
  ])("guesses nothing for %s", async (_, bytes, text) => {
    const { call } = toolbox(plainFolder({ "a.txt": bytes }).dir);
    expect((await call("read_file", { path: "a.txt" })).output).toBe(text);
  });

  test.each([
    ["image.png", "ok", "image.png is a binary file of 4 bytes."],
    ["empty", "ok", "empty"],
    ["one-line", "ok", "[line cut]"],
    ["missing", "error", "missing does not exist."],
    ["folder", "error", "is a folder"],
    ["pipe", "error", "not a regular file"],
  ])("says what is the matter with %s", async (path, status, words) => {
    const folder = plainFolder({
      "image.png": Buffer.of(0x89, 0, 1, 2),
      empty: "",
      "one-line": "x".repeat(6e6),
    });
    folder.sh("mkdir folder && mkfifo pipe");
    const result = await toolbox(folder.dir).call("read_file", { path });
    expect(result).toMatchObject({ status, output: expect.stringContaining(words) });
    expect(result.output.length).toBeLessThan(11_000);
  });
});
