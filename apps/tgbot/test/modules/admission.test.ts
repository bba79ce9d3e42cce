import { waitFor } from "@handrail/testkit";
import { expect, test } from "vitest";
import { Admission } from "../../src/chat/admission.js";

/** Queues jobs that go on until they are ended. `started` holds the means to end each, in order of their start. */
function queue(admission: Admission, jobs: number): { started: (() => void)[]; results: Promise<number>[] } {
  const started: (() => void)[] = [];
  const work = (): Promise<number> =>
    new Promise((resolve) => {
      const position = started.length;
      started.push(() => resolve(position));
    });
  return {
    started,
    results: Array.from({ length: jobs }, () => admission.run(work, new AbortController().signal)),
  };
}

test("a crowd starts a few at a time and in order, and jobs that only wait make room", async () => {
  const { started, results } = queue(new Admission(), 40);
  expect(started).toHaveLength(16);
  started[0]?.();
  await results[0];
  expect(started).toHaveLength(17);
  await waitFor("all to start", () => started.length === 40);
  for (const end of started) end();
  expect(await Promise.all(results)).toEqual([...results.keys()]);
});

test("behind a backlog of updates one job starts, and the rest once it has passed", async () => {
  const admission = new Admission();
  admission.noteBacklog();
  const { started } = queue(admission, 10);
  expect(started).toHaveLength(1);
  await waitFor("all to start", () => started.length === 10);
});

test("a job that is stopped does not wait for room, and runs once", async () => {
  const admission = new Admission();
  const { started, results } = queue(admission, 16);
  const stopper = new AbortController();
  let runs = 0;
  const work = async (): Promise<number> => ++runs;
  const waiting = admission.run(work, stopper.signal);
  expect(runs).toBe(0);
  stopper.abort();
  const late = admission.run(work, stopper.signal);
  expect(runs).toBe(2);
  for (const end of started) end();
  await Promise.all([waiting, late, ...results]);
  expect(runs).toBe(2);
});

test("a job that fails passes its error on, and makes room", async () => {
  const admission = new Admission();
  queue(admission, 15);
  const failing = admission.run(() => Promise.reject(new Error("no disk")), new AbortController().signal);
  const { started } = queue(admission, 1);
  await expect(failing).rejects.toThrow("no disk");
  expect(started).toHaveLength(1);
});
