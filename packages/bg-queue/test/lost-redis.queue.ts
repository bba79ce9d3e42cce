import { isAlive, waitFor } from "@handrail/testkit";
import { expect, test } from "vitest";
import { finish, HOLD, logOf, setUpPool, start } from "./support/pool.js";

const TASK = `echo try >> tries; ${HOLD}; echo after`;

async function running(retries = 0) {
  const pool = await setUpPool();
  const worker = await pool.worker();
  const runs = pool.host({ retries });
  const runId = await start(runs, TASK);
  return { ...pool, worker, runs, runId, pid: await pool.holding() };
}

test("a run that ends while Redis is away is reported when it is back", async () => {
  const { redis, release, worker, runs, runId, expectNothingLeft } = await running();

  await redis.kill();
  release();
  await waitFor("the run's end", () => worker.output.stdout.includes("ended: completed"));
  await redis.start();

  expect(await runs.wait(runId)).toMatchObject({ status: "completed" });
  expect(await logOf(runs, runId)).toMatch(/^\[handrail\] Lost the queue.*\nafter\n$/);
  await expectNothingLeft(runId);
  expect(await finish(runs, "true")).toMatchObject({ status: "completed" });
});

test("a Redis that comes back empty interrupts the run, with its work", async () => {
  const { redis, runs, runId, pid, expectNothingLeft } = await running();

  await redis.kill();
  await redis.start({ forget: true });

  expect(await runs.wait(runId)).toMatchObject({
    status: "interrupted",
    error: expect.stringContaining("Redis has lost"),
  });
  expect(isAlive(pid)).toBe(false);
  expect(await runs.diff(runId)).toMatchObject({ paths: ["tries"] });
  await expectNothingLeft(runId);
});

test("with retries, the job is added again, and that work is not applied twice", async () => {
  const { redis, runs, runId, repo, holding, release, expectNothingLeft } = await running(1);

  await redis.kill();
  await redis.start({ forget: true });
  await holding(2);
  release();

  expect(await runs.wait(runId)).toMatchObject({ status: "completed" });
  await runs.apply(runId);
  expect(repo.read("tries")).toBe("try\n");
  await expectNothingLeft(runId);
});

test("without Redis, a cancel is not confirmed, and a worker still pushes its work and ends", async () => {
  const { redis, runs, runId, worker, refs } = await running();
  await redis.kill();

  const cancelling = runs.cancel(runId);
  worker.child.kill("SIGTERM");

  expect((await worker.finished).exitCode).toBe(0);
  expect(refs()).toContain("/report-");
  expect(await cancelling).toEqual({ status: "requested" });
  expect(await runs.wait(runId)).toMatchObject({
    status: "interrupted",
    error: expect.stringContaining("out of reach"),
  });
});
