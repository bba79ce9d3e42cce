import { readFileSync } from "node:fs";
import { join } from "node:path";
import { tmpRepo, tmpWorkspace, waitFor } from "@handrail/testkit";
import { afterEach, expect, test, vi } from "vitest";
import type { ScheduleOptions } from "../src/index.js";
import { startHost } from "./support/host-process.js";
import { hostIn, shellThenHang } from "./support/hosts.js";

afterEach(() => vi.useRealTimers());

const setClock = (time: string): unknown => vi.useFakeTimers({ toFake: ["Date"], now: new Date(time) });

test("a one-shot fires once, isolated by default, and is announced with its meta", async () => {
  const announced: unknown[] = [];
  const runs = hostIn(tmpRepo({ a: "a\n" }).dir, { onRunEnd: (result) => announced.push(result) });
  await runs.startScheduler();
  const scheduleId = await runs.schedule({ task: "echo b > a", when: { at: new Date() }, meta: { chat: 7 } });
  await waitFor("the run", () => announced.length);
  expect(announced).toMatchObject([
    { status: "completed", isolation: "worktree", scheduleId, meta: { chat: 7 } },
  ]);
  expect(await runs.schedules()).toEqual([]);
});

test("slots follow the time zone, across a change of its clocks", async () => {
  setClock("2030-03-09T20:00:00Z");
  const runs = hostIn(tmpWorkspace());
  for (const when of [{ cron: "0 9 * * *" }, { at: "2030-03-09 18:30" }, { at: "2030-03-10T09:00+01:00" }]) {
    await runs.schedule({ task: "true", when, timeZone: "America/New_York" });
  }
  expect((await runs.schedules()).map(({ nextAt }) => nextAt)).toEqual(
    ["2030-03-10T13:00Z", "2030-03-09T23:30Z", "2030-03-10T08:00Z"].map(Date.parse),
  );
});

test("missed slots give one catch-up run or a recorded skip, and only in their own workspace", async () => {
  setClock("2030-01-01T00:10:00Z");
  const cwd = tmpWorkspace();
  const { stateDir } = hostIn(cwd);
  const hourly = { task: "true", when: { cron: "0 * * * *" }, timeZone: "UTC", isolation: "none" } as const;
  const scheduleId = await hostIn(cwd, { stateDir }).schedule(hourly);
  await hostIn(cwd, { stateDir }).schedule({ ...hourly, missed: "skip" });

  setClock("2030-01-03T05:30:00Z");
  const runs = hostIn(cwd, { stateDir });
  await hostIn(tmpWorkspace(), { stateDir }).startScheduler();
  expect(await runs.list({ all: true })).toEqual([]);
  await runs.startScheduler();
  expect(await runs.list()).toMatchObject([{ scheduleId, isolation: "none" }]);
  const nextAt = Date.parse("2030-01-03T06:00Z");
  expect(await runs.schedules()).toMatchObject([{ nextAt }, { nextAt, lastSkip: { reason: "missed" } }]);
});

test("a slot is skipped while the last run goes on, unless overlap is allowed", async () => {
  const runs = hostIn(tmpWorkspace(), { execute: shellThenHang });
  const often = { task: "true", when: { everyMs: 50 }, isolation: "none" } as const;
  const [alone, overlapping] = [await runs.schedule(often), await runs.schedule({ ...often, overlap: true })];
  const count = async (id: string): Promise<number> =>
    (await runs.list()).filter(({ scheduleId }) => scheduleId === id).length;
  await runs.startScheduler();
  await waitFor("overlapping runs", async () => (await count(overlapping)) > 2);
  expect([await runs.unschedule(overlapping), await runs.unschedule(overlapping)]).toEqual([true, false]);
  await waitFor("a skip", async () => (await runs.schedules())[0]?.lastSkip?.reason === "overlap");
  expect(await count(alone)).toBe(1);
});

test("with two hosts no slot fires twice", async () => {
  const [cwd, stateDir] = [tmpWorkspace(), tmpWorkspace()];
  const hosts = [1, 2].map(() => startHost({ cwd, stateDir, scheduler: true }));
  await waitFor("both schedulers", () => hosts.every(({ output }) => output.stderr));
  const runs = hostIn(cwd, { stateDir });
  const slots = Array.from({ length: 12 }, (_, index) => `slot-${index}`);
  // Far enough ahead for both hosts to have seen them, so that they race for each.
  const first = Date.now() + 1200;
  for (const [index, slot] of slots.entries()) {
    await runs.schedule({
      task: `echo ${slot} >> fired`,
      when: { at: first + index * 30 },
      isolation: "none",
    });
  }
  await waitFor("every slot", async () => (await runs.results()).length >= slots.length);
  for (const host of hosts) host.child.kill("SIGTERM");
  for (const host of hosts) await host.finished;
  expect(readFileSync(join(cwd, "fired"), "utf8").trim().split("\n").sort()).toEqual(slots.sort());
});

test.each([
  ["no commit yet", () => tmpRepo()],
  [
    "refs/heads/handrail",
    () => {
      const repo = tmpRepo({ a: "a\n" });
      repo.git("branch", "handrail");
      return repo;
    },
  ],
])("a fire that fails to start lands in the inbox: %s", async (cause, makeRepo) => {
  const announced: unknown[] = [];
  const runs = hostIn(makeRepo().dir, { onRunEnd: (result) => announced.push(result) });
  const scheduleId = await runs.schedule({ task: "true", when: { at: Date.now() } });
  await runs.startScheduler();
  const results = await runs.results();
  expect(results).toMatchObject([{ status: "failed", scheduleId, error: expect.stringContaining(cause) }]);
  expect(results[0]).not.toHaveProperty("branch");
  expect(announced).toEqual(results);
});

test.each([
  [{ when: { cron: "every day" } }, /when\.cron/],
  [{ when: { cron: "0 0 30 2 *" } }, /future time/],
  [{ when: { cron: "2099-01-01T09:00:00" } }, /when\.cron/],
  [{ when: { everyMs: 0 } }, /when\.everyMs/],
  [{ when: { at: "01/02/2099" } }, /when\.at/],
  [{ when: { at: "2099-02-30T09:00" } }, /when\.at/],
  [{ when: { at: "2001-01-01T09:00" } }, /in the future/],
  [{ when: { cron: "* * * * *", everyMs: 1000 } }, /one of/],
  [{ when: { everyMs: 1000 }, timeZone: "Mars/Olympus" }, /timeZone/],
  [{ when: { everyMs: 1000 }, missed: "all" }, /missed/],
])("%j is refused when it is given", async (options, message) => {
  const runs = hostIn(tmpWorkspace());
  await expect(runs.schedule({ task: "true", ...options } as ScheduleOptions)).rejects.toThrow(message);
  expect(await runs.schedules()).toEqual([]);
});
