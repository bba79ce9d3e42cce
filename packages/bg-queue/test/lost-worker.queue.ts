import { isAlive, waitFor } from "@handrail/testkit";
import { expect, test } from "vitest";
import { HOLD, logOf, setUpPool, start } from "./support/pool.js";

const TASK = `echo "resumed=$RESUMED" >> tries; echo $$ > pid; ${HOLD}`;
const QUICK = { lockMs: 4000 };

test("the last worker is killed: no process stays, the run is interrupted, and it can be resumed", async () => {
  const pool = await setUpPool();
  const worker = await pool.worker(QUICK);
  const runs = pool.host();
  const runId = await start(runs, TASK);
  const pid = await pool.holding();

  worker.child.kill("SIGKILL");

  await waitFor("its command to end", () => !isAlive(pid));
  expect(await runs.wait(runId)).toMatchObject({
    status: "interrupted",
    error: expect.stringContaining("worker"),
  });
  await pool.expectNothingLeft(runId);
  const again = await pool.worker({}, { home: worker.home });
  await waitFor("word of the work that it kept", () => again.output.stdout.includes("Its work stays on"));
  pool.release();
  await runs.resume(runId);
  expect(await runs.wait(runId)).toMatchObject({ status: "completed" });
});

test("a killed worker's work comes back when it restarts, and the run is not tried again unasked", async () => {
  const pool = await setUpPool();
  const worker = await pool.worker({ lockMs: 10_000 });
  const runs = pool.host();
  const runId = await start(runs, TASK);
  await pool.holding();

  worker.child.kill("SIGKILL");
  await worker.finished;
  await pool.worker(QUICK, { home: worker.home });

  expect(await runs.wait(runId)).toMatchObject({ status: "interrupted" });
  expect(await runs.diff(runId)).toMatchObject({ patch: expect.stringContaining("+resumed=false") });
  pool.release();
  await runs.resume(runId);
  expect(await runs.wait(runId)).toMatchObject({ status: "completed" });
  await runs.apply(runId);
  expect(pool.repo.read("tries")).toBe("resumed=false\nresumed=true\n");
});

test.each(["SIGKILL", "SIGTERM"] as const)(
  "with retries, another worker starts afresh after %s",
  async (signal) => {
    const pool = await setUpPool();
    const worker = await pool.worker(QUICK);
    const runs = pool.host({ retries: 1 });
    const runId = await start(runs, TASK);
    await pool.holding();
    await pool.worker(QUICK);

    worker.child.kill(signal);
    expect((await worker.finished).exitCode).toBe(signal === "SIGTERM" ? 0 : null);
    await pool.holding(2);
    pool.release();

    expect(await runs.wait(runId)).toMatchObject({ status: "completed" });
    expect(await logOf(runs, runId)).toContain("This is attempt 2");
    await runs.apply(runId);
    expect(pool.repo.read("tries")).toBe("resumed=false\n");
    // What the closed worker pushed is kept beside the result.
    expect((await runs.list())[0].strayRef !== undefined).toBe(signal === "SIGTERM");
    await pool.expectNothingLeft(runId);
  },
);

test("a worker that hung stops its run when it finds that another has it", async () => {
  const pool = await setUpPool();
  const hung = await pool.worker(QUICK);
  const runs = pool.host({ retries: 1 });
  const runId = await start(runs, TASK);
  const pid = await pool.holding();
  hung.child.kill("SIGSTOP");
  await pool.worker(QUICK);
  await pool.holding(2);

  hung.child.kill("SIGCONT");
  await waitFor("it to give up", () => hung.output.stdout.includes("ended: interrupted"));
  expect(isAlive(pid)).toBe(false);
  pool.release();

  expect(await runs.wait(runId)).toMatchObject({ status: "completed" });
  await runs.apply(runId);
  expect(pool.repo.read("tries")).toBe("resumed=false\n");
  await pool.expectNothingLeft(runId);
});

test("a worker that drains finishes its run first", async () => {
  const pool = await setUpPool();
  const worker = await pool.worker();
  const runs = pool.host();
  const runId = await start(runs, TASK);
  await pool.holding();

  worker.child.kill("SIGINT");
  await waitFor(
    "it to leave the queue",
    async () => !(await pool.redis.ask("client", "list")).includes("name=bull:"),
  );
  pool.release();

  expect(await runs.wait(runId)).toMatchObject({ status: "completed" });
  expect((await worker.finished).exitCode).toBe(0);
});
