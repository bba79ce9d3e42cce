import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as tick } from "node:timers/promises";
import { tmpWorkspace, waitFor } from "@handrail/testkit";
import { expect, test } from "vitest";
import { acquireLock, lockHolder, withLock } from "../dist/index.js";
import { startHolder } from "./script.js";

test("the lock exists only while the action runs, also when it throws", async () => {
  const dir = tmpWorkspace();
  const file = join(dir, "file");
  expect(await withLock(file, () => existsSync(`${file}.lock`))).toBe(true);
  await expect(withLock(file, () => Promise.reject(new Error("mine")))).rejects.toThrow("mine");
  expect(readdirSync(dir)).toEqual([]);
  expect(await lockHolder(file)).toBeNull();
});

test("callers in one process take turns in order", async () => {
  const file = join(tmpWorkspace(), "new", "folder", "file");
  const events: number[] = [];
  const callers = Array.from({ length: 30 }, (_, index) => index);
  const visit = async (index: number): Promise<void> => {
    events.push(index);
    await tick();
    events.push(index);
  };
  await Promise.all(callers.map((index) => withLock(file, () => visit(index))));
  expect(events).toEqual(callers.flatMap((index) => [index, index]));
});

test("a caller who gives up is told who holds the lock, and one who waits gets it", async () => {
  const dir = tmpWorkspace();
  const file = join(dir, "file");
  const { child } = await startHolder(dir);
  const held = {
    code: "LOCK_HELD",
    owner: { pid: child.pid },
    message: expect.stringContaining(`${child.pid}`),
  };
  await expect(acquireLock(file, { timeoutMs: 0 })).rejects.toMatchObject(held);
  const patient = withLock(file, () => "got it", { timeoutMs: Number.POSITIVE_INFINITY });
  await expect(acquireLock(file, { timeoutMs: 30 })).rejects.toMatchObject(held);
  expect(await lockHolder(file)).toMatchObject({ owner: { pid: child.pid } });
  child.stdin.end();
  expect(await patient).toBe("got it");
});

test("an abort ends the wait, and the action never runs", async () => {
  const file = join(tmpWorkspace(), "file");
  const lock = await acquireLock(file);
  const controller = new AbortController();
  const waiting = withLock(file, () => expect.unreachable(), { signal: controller.signal });
  controller.abort(new Error("stop"));
  await expect(waiting).rejects.toThrow("stop");
  await lock.release();
  await expect(withLock(file, () => expect.unreachable(), { signal: controller.signal })).rejects.toThrow(
    "stop",
  );
});

test("releasing twice does not release the next holder", async () => {
  const file = join(tmpWorkspace(), "file");
  const first = await acquireLock(file);
  await first.release();
  const second = await acquireLock(file, { timeoutMs: 0 });
  await first.release();
  expect(await lockHolder(file)).toMatchObject({ owner: { pid: process.pid } });
  await second.release();
});

test("a holder shows signs of life, for those who cannot check its pid", async () => {
  const file = join(tmpWorkspace(), "file");
  await withLock(file, async () => {
    const claim = join(`${file}.lock`, ...readdirSync(`${file}.lock`));
    const first = statSync(claim).mtimeMs;
    await expect(waitFor("a newer time", () => statSync(claim).mtimeMs > first)).resolves.toBe(true);
  });
});

test("bad arguments are named, and nothing is made", async () => {
  const dir = tmpWorkspace();
  const file = join(dir, "file");
  await expect(acquireLock("")).rejects.toThrow(/path/);
  await expect(acquireLock(file, { timeoutMs: Number.NaN })).rejects.toThrow(/timeoutMs/);
  await expect(withLock(file, null as never)).rejects.toThrow(/action/);
  expect(readdirSync(dir)).toEqual([]);
});
