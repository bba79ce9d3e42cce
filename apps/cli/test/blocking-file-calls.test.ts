import fs from "node:fs";
import promises from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { runProgram, tmpRepo, tmpWorkspace, writeFiles } from "@handrail/testkit";
import { describe, expect, test } from "vitest";
import { blockingCallbacks, blockingPromises } from "../src/start/blocking-fs.js";
import { BIN } from "./handrail.js";
import { payloads } from "./hosts.js";

describe.each([
  ["Node's own file calls", promises, fs],
  ["their stand-ins", blockingPromises() as typeof promises, blockingCallbacks() as typeof fs],
])("%s", (_, files, withCallbacks) => {
  test("write, sync and read through a handle", async () => {
    const handle = await files.open(join(tmpWorkspace(), "log"), "a+", 0o600);
    const buffer = Buffer.alloc(8, ".");

    expect((await handle.write(Buffer.from("one\n"))).bytesWritten).toBe(4);
    expect((await handle.write("é")).bytesWritten).toBe(2);
    await handle.writeFile("!");
    await handle.datasync();

    expect((await handle.read(buffer, 1, 7, 4)).bytesRead).toBe(3);
    expect(buffer.toString()).toBe(".é!....");
    expect(await handle.stat()).toMatchObject({ size: 7, mode: 0o100600 });
    await handle.close();
  });

  test("keep a closed handle from the file that gets its number", async () => {
    const dir = tmpWorkspace();
    const first = await files.open(join(dir, "first"), "w");
    await first.close();
    const second = await files.open(join(dir, "second"), "w");

    await expect(first.write("first")).rejects.toThrow();
    await first.close();
    await second.write("second");
    await second.close();

    expect(await files.readFile(join(dir, "second"), "utf8")).toBe("second");
  });

  test("give a failure to the promise or the callback, with its code", async () => {
    const dir = tmpWorkspace();

    await expect(files.realpath(join(dir, "missing"))).rejects.toMatchObject({ code: "ENOENT" });
    await expect(files.readFile(dir)).rejects.toMatchObject({ code: "EISDIR" });
    await expect(promisify(withCallbacks.mkdir)(dir, 0o700)).rejects.toMatchObject({ code: "EEXIST" });
    expect((await promisify(withCallbacks.lstat)(dir)).isDirectory()).toBe(true);
  });
});

test("the hooks around an edit never wait for the thread pool", async () => {
  const [repo, dir] = [tmpRepo({ a: "a\n" }), tmpWorkspace()];
  const onInit = `(_, type) => /^FS|^FILEHANDLE/.test(type) && require("node:fs").writeSync(2, type)`;
  writeFiles(dir, { "watch.cjs": `require("node:async_hooks").createHook({ init: ${onInit} }).enable();` });
  const { before, after } = payloads("claude", repo.dir).edit(repo.path("a"));

  for (const payload of [before, after]) {
    const args = ["-r", join(dir, "watch.cjs"), BIN, "hook", "claude", "--guard"];
    const result = await runProgram(process.execPath, args, { input: JSON.stringify(payload) });
    expect(result).toMatchObject({ exitCode: 0, stderr: "" });
  }
  expect(repo.exists(".git/handrail/commit-guard/log.jsonl")).toBe(true);
});
