import { readdirSync } from "node:fs";
import { waitFor } from "@handrail/testkit";
import { expect, test } from "vitest";
import { newStore, startScript } from "./setting.js";

test("appends from four processes all survive, each in its order", async () => {
  const { store, warnings } = newStore();
  const code = `for (let n = 0; n < 40; n++) await store.append("a", [{ pid: process.pid, n }]);`;
  const writers = Array.from({ length: 4 }, () => startScript(store.rootDir, code));
  for (const { finished } of writers) expect(await finished).toMatchObject({ exitCode: 0, stderr: "" });
  const messages = (await store.load("a"))?.messages as { pid: number; n: number }[];
  for (const { child } of writers) {
    expect(messages.filter(({ pid }) => pid === child.pid).map(({ n }) => n)).toEqual([...Array(40).keys()]);
  }
  expect(warnings).toEqual([]);
});

test("a lease refuses other writers but not readers, until its process is killed", async () => {
  const { store } = newStore();
  const code = `await (await store.open("a")).append([1]); console.log("open"); process.stdin.resume();`;
  const holder = startScript(store.rootDir, code);
  await waitFor("the lease", () => holder.output.stdout);
  const busy = { code: "SESSION_BUSY", message: expect.stringContaining(`process ${holder.child.pid}`) };
  await expect(store.open("a")).rejects.toMatchObject(busy);
  await expect(store.append("a", [2])).rejects.toMatchObject(busy);
  await expect(store.save("a", { messages: [] })).rejects.toMatchObject(busy);
  await expect(store.delete("a")).rejects.toMatchObject(busy);
  await store.fork("a", "b");
  expect((await store.load("a"))?.messages).toEqual([1]);
  expect(await store.list()).toHaveLength(2);

  holder.child.kill("SIGKILL");
  await holder.finished;
  const lease = await store.open("a");
  await Promise.all([lease.append([3]), lease.close()]);
  expect((await store.load("a"))?.messages).toEqual([1, 3]);
  expect(readdirSync(store.sessionsDir)).toEqual(["a.jsonl", "b.jsonl"]);
});

test("a closed lease cannot write, and an unused one leaves nothing", async () => {
  const { store } = newStore();
  const lease = await store.open("a");
  await expect(store.open("a")).rejects.toMatchObject({ code: "SESSION_BUSY" });
  await lease.close();
  await lease.close();
  await expect(lease.append([1])).rejects.toMatchObject({ code: "SESSION_CLOSED" });
  expect(readdirSync(store.sessionsDir)).toEqual([]);
});
