import { copyFileSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { encodeSessionId } from "../src/index.js";
import { conversation, newStore, startScript } from "./setting.js";

test("any id has a file of its own, on any disk, and is listed as it was given", async () => {
  const { store } = newStore();
  const long = "語".repeat(1000);
  const ids = [
    "../x",
    "/",
    ".",
    "..",
    "a",
    "A",
    "%41",
    "CON",
    "con",
    "nul.txt",
    "a ",
    "a\0",
    "a\n",
    "é",
    "e\u0301",
  ];
  ids.push("\ud800", "\ud801", long, `${long}!`, "a.jsonl.lease", "__proto__");
  for (const id of ids) await store.append(id, [id]);
  const names = readdirSync(store.sessionsDir);
  expect(names).toHaveLength(ids.length);
  for (const name of names) expect(name).toMatch(/^(?!con\.)[a-z0-9_%~-]{1,120}\.jsonl$/);
  for (const id of ids) expect((await store.load(id))?.messages).toEqual([id]);
  expect((await store.list()).map(({ id }) => id).sort()).toEqual(ids.sort());
});

test("file names do not change between releases", () => {
  expect(["chat-1", "Chat 1", "con", "語"].map(encodeSessionId)).toEqual([
    "chat-1",
    "%43hat%201",
    "%63on",
    "%u8a9e",
  ]);
  expect(encodeSessionId("a".repeat(121))).toBe(
    `${"a".repeat(48)}~e9615320128cc7a3d6078e9af05603188e5ccbf0d07d8b735d3df5e8e0c1281f`,
  );
});

test("the list has the last changed first, with its meta", async () => {
  const { store, fileOf } = newStore();
  await store.save("a", { messages: [], meta: { title: "Old" } });
  await store.append("b", [1]);
  utimesSync(fileOf("a"), 1000, 1000);
  expect(await store.list()).toEqual([
    expect.objectContaining({ id: "b", meta: undefined }),
    { id: "a", meta: { title: "Old" }, updatedAt: new Date(1_000_000), bytes: statSync(fileOf("a")).size },
  ]);
});

test("listing and appending read little of a long session", async () => {
  const { store } = newStore();
  await store.save("titled", { messages: [], meta: { title: "Early" } });
  for (const id of ["titled", "plain"]) await store.append(id, conversation(1000));
  const code = `const { readFileSync } = await import("node:fs");
    const bytesRead = () => Number(/rchar: (\\d+)/.exec(readFileSync("/proc/self/io", "utf8"))[1]);
    const before = bytesRead();
    await store.append("titled", ["more"]);
    const titles = (await store.list()).map(({ meta }) => meta?.title ?? "none").sort();
    console.log(JSON.stringify({ titles, bytes: bytesRead() - before }));`;
  const { titles, bytes } = JSON.parse((await startScript(store.rootDir, code).finished).stdout);
  expect(titles).toEqual(["Early", "none"]);
  expect(bytes).toBeLessThan(300_000);
});

test("a copied file is listed by its name; a newer one is reported and left untouched", async () => {
  const { store, fileOf, warnings } = newStore();
  await store.append("a", [1]);
  copyFileSync(fileOf("a"), fileOf("copy"));
  const newer = '{"format":"handrail-session","version":2}\n';
  writeFileSync(fileOf("newer"), newer);
  expect((await store.list()).map(({ id }) => id).sort()).toEqual(["a", "copy"]);
  expect(warnings).toEqual([expect.stringContaining(fileOf("newer"))]);
  const calls = [store.load("newer"), store.open("newer"), store.append("newer", [1]), store.delete("newer")];
  await Promise.all(calls.map((call) => expect(call).rejects.toMatchObject({ code: "LOG_TOO_NEW" })));
  expect(readFileSync(fileOf("newer"), "utf8")).toBe(newer);
});

test("a fork goes its own way, and never replaces a session", async () => {
  const { store } = newStore();
  await store.save("a", { messages: [1], meta: { title: "t" } });
  await store.fork("a", "b");
  await store.append("b", [2]);
  await expect(store.fork("a", "b")).rejects.toMatchObject({ code: "SESSION_EXISTS" });
  expect((await store.load("a"))?.messages).toEqual([1]);
  expect([await store.delete("a"), await store.delete("a")]).toEqual([true, false]);
  await expect(store.fork("a", "c")).rejects.toMatchObject({ code: "SESSION_NOT_FOUND" });
  expect(await store.load("b")).toEqual({ messages: [1, 2], meta: { title: "t" } });
  expect(readdirSync(store.sessionsDir)).toEqual(["b.jsonl"]);
});
