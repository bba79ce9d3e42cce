import { existsSync, readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { FileSnapshotStore } from "../src/index.js";
import { conversation, newStore } from "./setting.js";

test("a new store has absolute paths, and makes nothing until it is written to", async () => {
  expect(new FileSnapshotStore("state").sessionsDir).toBe(resolve("state/sessions"));
  const { store, fileOf } = newStore();
  expect([await store.load("a"), await store.list(), await store.delete("a")]).toEqual([null, [], false]);
  expect(existsSync(store.rootDir)).toBe(false);
  await store.save("a", { messages: [] });
  expect(await store.load("a")).toEqual({ messages: [], meta: undefined });
  const modes = [store.rootDir, store.sessionsDir, fileOf("a")].map((path) => statSync(path).mode & 0o777);
  expect(modes).toEqual([0o700, 0o700, 0o600]);
});

test("appends keep their order, and the value that each message had at the call", async () => {
  const { store } = newStore();
  const message = { n: 0 };
  const calls = [0, 1, 2].map((n) => store.append("a", [Object.assign(message, { n })]));
  await Promise.all([...calls, store.append("a", [null, "\ud800\u2028", [[]], { meta: 1 }])]);
  const messages = [{ n: 0 }, { n: 1 }, { n: 2 }, null, "\ud800\u2028", [[]], { meta: 1 }];
  expect(await store.load("a")).toEqual({ messages, meta: undefined });
});

test("a save writes only what differs, and never rewrites a byte", async () => {
  const { store, fileOf } = newStore();
  const messages = conversation(12);
  const lease = await store.open("a");
  await lease.save({ messages, meta: { title: "t" } });
  async function bytesToSave(): Promise<number> {
    const before = readFileSync(fileOf("a"), "utf8");
    await lease.save({ messages, meta: { title: "t" } });
    const after = readFileSync(fileOf("a"), "utf8");
    expect(after.startsWith(before)).toBe(true);
    expect(await store.load("a")).toEqual({ messages, meta: { title: "t" } });
    return after.length - before.length;
  }
  expect(await bytesToSave()).toBe(0);
  for (const index of [1, 10]) Object.assign(messages[index] ?? {}, { content: "changed in place" });
  expect(await bytesToSave()).toBeLessThan(300);
  messages.shift();
  messages.push({ content: "the window slides" });
  expect(await bytesToSave()).toBeLessThan(300);
  messages.splice(0, 8, { content: "a summary" });
  expect(await bytesToSave()).toBeLessThan(300);
  await lease.close();
});

test("two changes far apart in a history that repeats itself are written alone", async () => {
  const { store, fileOf } = newStore();
  const messages = Array.from({ length: 200 }, (_, index) => `${index % 2}`.repeat(500));
  await store.save("a", { messages });
  const before = statSync(fileOf("a")).size;
  const changed = messages.with(3, "early").with(190, "late");
  await store.save("a", { messages: changed });
  expect((await store.load("a"))?.messages).toEqual(changed);
  expect(statSync(fileOf("a")).size - before).toBeLessThan(300);
});

test("after any series of saves and appends, a load gives the last state", async () => {
  const { store, warnings } = newStore();
  const step = fc.record({ save: fc.boolean(), messages: fc.array(fc.constantFrom(0, 1, 2, null, [3], [])) });
  let runs = 0;
  const property = fc.asyncProperty(fc.array(step, { minLength: 3, maxLength: 8 }), async (steps) => {
    const id = `run-${runs++}`;
    const lease = await store.open(id);
    let expected: unknown[] = [];
    for (const { save, messages } of steps) {
      await (save ? lease.save({ messages }) : lease.append(messages));
      expected = save ? messages : [...expected, ...messages];
      expect((await store.load(id))?.messages).toEqual(expected);
    }
    await lease.close();
  });
  await fc.assert(property, { seed: 1, numRuns: 80 });
  expect(warnings).toEqual([]);
});

test("meta stays until it is replaced", async () => {
  const { store } = newStore();
  await store.save("a", { messages: [1], meta: { title: "one", model: "m" } });
  await store.save("a", { messages: [2] });
  expect(await store.load("a")).toEqual({ messages: [2], meta: { title: "one", model: "m" } });
  const lease = await store.open("a");
  await Promise.all([lease.setMeta({ title: "two" }), lease.close()]);
  expect(await store.load("a")).toEqual({ messages: [2], meta: { title: "two" } });
});

test("bad arguments are named before anything is written", async () => {
  const { store } = newStore();
  await expect(store.append("", [])).rejects.toThrow(/^id /);
  await expect(store.append("a", "text" as never)).rejects.toThrow(/^messages /);
  await expect(store.append("a", [1, undefined])).rejects.toThrow("messages[1]");
  await expect(store.save("a", { messages: [], meta: { big: 1n } })).rejects.toThrow(/^meta /);
  expect(() => new FileSnapshotStore("a", { autoGitignore: "root" as never })).toThrow(/autoGitignore/);
  expect(existsSync(store.rootDir)).toBe(false);
});
