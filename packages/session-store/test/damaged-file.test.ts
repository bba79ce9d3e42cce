import { appendFileSync, readFileSync, renameSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { writeFiles } from "@handrail/testkit";
import { expect, test } from "vitest";
import { newStore, startScript } from "./setting.js";

const V1 = readFileSync(new URL("fixtures/session-v1.jsonl", import.meta.url), "utf8");
const V1_MESSAGES = [
  { role: "user", content: "héllo" },
  { role: "assistant", content: "final" },
  { role: "user", content: "line\r\nbreak" },
];

function rewrite(path: string, change: (text: string) => string): void {
  writeFileSync(`${path}~`, change(readFileSync(path, "utf8")));
  renameSync(`${path}~`, path);
}

test.each([
  ["as it is", V1],
  ["with CRLF and a BOM", `\uFEFF${V1.replaceAll("\n", "\r\n")}`],
  ["with blank lines", `\uFEFF\n${V1.replaceAll("\n", "\n \n\n")}`],
  ["without its last newline", V1.trimEnd()],
  ["indented with spaces", V1.replace(/^\t/gm, "    ")],
])("a version 1 file %s loads, lists and grows", async (_name, text) => {
  const { store, warnings } = newStore();
  writeFiles(store.sessionsDir, { "%43hat%201.jsonl": text });
  expect(await store.list()).toMatchObject([{ id: "Chat 1", meta: { title: "Greeting" } }]);
  await store.append("Chat 1", ["next"]);
  expect(await store.load("Chat 1")).toEqual({
    messages: [...V1_MESSAGES, "next"],
    meta: { title: "Greeting" },
  });
  expect(warnings).toEqual([]);
});

test("a compaction cut at any byte leaves the old session or the new", async () => {
  const { store, fileOf, warnings } = newStore();
  const old = { messages: ["a", "b", "c"], meta: { compacted: false } };
  const compacted = { messages: ["summary", "c"], meta: { compacted: true } };
  await store.save("a", old);
  const start = readFileSync(fileOf("a")).length;
  await store.save("a", compacted);
  const whole = readFileSync(fileOf("a"));
  for (let length = start; length <= whole.length; length++) {
    writeFileSync(fileOf("a"), whole.subarray(0, length));
    await store.append("a", ["next"]);
    const { messages, meta } = length >= whole.length - 1 ? compacted : old;
    expect(await store.load("a")).toEqual({ messages: [...messages, "next"], meta });
    const isTorn = length > start && length < whole.length - 1;
    expect(warnings.splice(0)).toEqual(isTorn ? [expect.stringContaining("a crash tore")] : []);
  }
});

test("a torn last record is reported, unless a writer may still be at it", async () => {
  const { store, fileOf, warnings } = newStore();
  await store.append("a", ["whole"]);
  const lease = await store.open("a");
  appendFileSync(fileOf("a"), '\t{"message":"ha');
  expect(await store.isLeased("a")).toBe(true);
  expect((await store.load("a"))?.messages).toEqual(["whole"]);
  expect(warnings).toEqual([]);

  await lease.close();
  expect(await store.isLeased("a")).toBe(false);
  expect((await store.load("a"))?.messages).toEqual(["whole"]);
  expect(warnings).toEqual([expect.stringContaining(`${fileOf("a")}: dropped its last record`)]);
});

test("a damaged line costs one message, and edits from before and after it still hit the right ones", async () => {
  const { store, fileOf, warnings } = newStore();
  await store.append("a", ["a", "b", "c", "d"]);
  await store.save("a", { messages: ["a", "b", "C", "d"] });
  rewrite(fileOf("a"), (text) => text.replace('"b"}', "###"));
  expect((await store.load("a"))?.messages).toEqual(["a", "C", "d"]);
  expect(warnings).toEqual([expect.stringContaining(`${fileOf("a")}: skipped damaged line 3.`)]);
  await store.save("a", { messages: ["a", "C", "D"] });
  expect((await store.load("a"))?.messages).toEqual(["a", "C", "D"]);
});

test("an edit that no longer fits is reported, and removes no other message", async () => {
  const { store, fileOf, warnings } = newStore();
  await store.append("a", ["a", "b", "c", "d"]);
  await store.save("a", { messages: ["a", "b", "d"] });
  rewrite(fileOf("a"), (text) => `${text.replace('{"message":"b"}\n', "")}{"edit":null}\n{"mesage":1}\n`);
  expect((await store.load("a"))?.messages).toEqual(["a", "c", "d"]);
  expect(warnings).toEqual([expect.stringContaining("3 record(s)")]);
});

test("a lease follows a file that an editor has replaced", async () => {
  const { store, fileOf } = newStore();
  const lease = await store.open("a");
  await lease.save({ messages: ["secret"] });
  rewrite(fileOf("a"), (text) => text.replace("secret", "hidden"));
  await lease.append(["next"]);
  expect((await store.load("a"))?.messages).toEqual(["hidden", "next"]);
  await lease.close();
});

test("an append that does not fit rejects whole, and the lease goes on", async () => {
  const { store, warnings } = newStore();
  const code = `const lease = await store.open("a");
    await lease.save({ messages: [1] });
    await lease.append([2, "x".repeat(99999)]).catch((error) => console.log(error.code));
    await lease.save({ messages: [1, 3] });`;
  expect(await startScript(store.rootDir, code, "ulimit -f 8").finished).toMatchObject({
    stdout: "EFBIG\n",
    stderr: "",
  });
  expect((await store.load("a"))?.messages).toEqual([1, 3]);
  expect(warnings).toEqual([]);
});

test("a resumed session that is deleted before its first new message is put back whole", async () => {
  const { store, warnings } = newStore();
  await store.append("a", [1, 2]);
  const lease = await store.open("a");
  rmSync(store.rootDir, { recursive: true });
  await Promise.all([lease.append([3]), lease.close()]);
  expect((await store.load("a"))?.messages).toEqual([1, 2, 3]);
  expect(warnings).toEqual([expect.stringContaining("has been put back")]);
});

test("a lease's save notices an edit that kept the file's inode and size", async () => {
  const { store, fileOf } = newStore();
  const lease = await store.open("a");
  await lease.save({ messages: ["mine"] });
  writeFileSync(fileOf("a"), readFileSync(fileOf("a"), "utf8").replace("mine", "edit"));
  // Two writes in one tick of the disk's clock would have the same time.
  utimesSync(fileOf("a"), 1, 1);
  await Promise.all([lease.save({ messages: ["mine"] }), lease.close()]);
  expect((await store.load("a"))?.messages).toEqual(["mine"]);
});
