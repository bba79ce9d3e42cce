import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { RateLimit } from "../../src/receive/rate-limit.js";
import { Pace, type Priority } from "../../src/telegram/pace.js";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** Queues callers all at once, and returns "priority@time" in the order in which they get through. */
async function passages(pace: Pace, ...priorities: Priority[]): Promise<string[]> {
  const start = performance.now();
  const passed: string[] = [];
  for (const priority of priorities) {
    const note = (): number => passed.push(`${priority}@${performance.now() - start}`);
    pace.take(priority, new AbortController().signal).then(note);
  }
  await vi.runAllTimersAsync();
  return passed;
}

test("no window holds more than the limit, and control goes first", async () => {
  const passed = await passages(new Pace(2, 1000), "answer", "answer", "progress", "answer", "control");
  expect(passed).toEqual(["answer@0", "answer@0", "control@1000", "answer@1000", "progress@2000"]);
});

test("answers leave the reserved turn to control", async () => {
  const passed = await passages(new Pace(3, 1000, 1), "answer", "answer", "answer", "control");
  expect(passed).toEqual(["answer@0", "answer@0", "control@0", "answer@1000"]);
});

test("progress leaves room for an answer", async () => {
  const passed = await passages(new Pace(2, 1000), "progress", "progress", "answer");
  expect(passed).toEqual(["progress@0", "answer@0", "progress@1000"]);
});

test("a pause holds everyone, and one who gives up uses no turn", async () => {
  const pace = new Pace(1, 1000);
  pace.pause(7000);
  const impatient = new AbortController();
  const taken = pace.take("control", impatient.signal);
  impatient.abort(new Error("gave up"));
  await expect(taken).rejects.toThrow("gave up");
  expect(await passages(pace, "answer")).toEqual(["answer@7000"]);
});

test("a sender's limit is their own, and lifts after a minute", () => {
  const limit = new RateLimit(2);
  expect([0, 1, 2, 59, 60, 60].map((date) => limit.admit("a", date))).toEqual([
    true,
    true,
    false,
    false,
    true,
    false,
  ]);
  expect(limit.admit("b", 60)).toBe(true);
});
