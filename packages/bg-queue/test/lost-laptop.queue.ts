import { isAlive, waitFor } from "@handrail/testkit";
import { expect, test } from "vitest";
import { HOLD, logOf, setUpPool, start } from "./support/pool.js";

const TASK = `echo before; echo once >> a.txt; ${HOLD}; echo after`;

test.each(["still going", "done", "done, and forgotten by Redis"])(
  "a killed laptop resumes a job that is %s, and does not start it again",
  async (state) => {
    const pool = await setUpPool();
    const worker = await pool.worker();
    const { runId, kill } = await pool.laptop({ task: TASK }, { retries: 1 });
    await kill();
    await pool.holding();
    if (state !== "still going") {
      pool.release();
      await waitFor("the job's end", () => worker.output.stdout.includes("ended: completed"));
    }
    if (state.includes("forgotten")) await pool.redis.kill().then(() => pool.redis.start({ forget: true }));

    const runs = pool.host({ retries: 1 });
    expect(await runs.scanResumeCandidates()).toMatchObject([{ runId, canResume: true, elsewhere: true }]);
    expect(await runs.resume(runId)).toMatchObject({ status: "started" });
    pool.release();

    expect(await runs.wait(runId)).toMatchObject({ status: "completed", summary: "Done." });
    await runs.apply(runId);
    expect(pool.repo.read("a.txt")).toBe("one\ntwo\nthree\nonce\n");
    expect(pool.read("held").trim().split("\n")).toHaveLength(1);
    await pool.expectNothingLeft(runId);
  },
);

test("a host that closes leaves the job going, and edits made since are not taken for the run's", async () => {
  const pool = await setUpPool();
  await pool.worker();
  pool.repo.write({ "src/b.txt": "sent\n" });
  const first = pool.host({ sendUncommitted: true });
  const runId = await start(first, TASK);
  await waitFor("the log", () => logOf(first, runId));
  await first.close();
  pool.repo.write({ "src/b.txt": "edited since\n" });

  const runs = pool.host({ sendUncommitted: true });
  expect(await runs.wait(runId)).toMatchObject({
    status: "interrupted",
    error: expect.stringContaining("resume"),
  });
  expect(await pool.host({ name: "other" }).resume(runId)).toMatchObject({
    error: expect.stringContaining('went to the queue "handrail"'),
  });
  await runs.resume(runId);
  pool.release();

  expect(await runs.wait(runId)).toMatchObject({ status: "completed", branch: `handrail/${runId}` });
  expect(await logOf(runs, runId)).toBe("before\nafter\n");
  expect(await runs.apply(runId)).toMatchObject({ paths: ["a.txt"] });
  expect(pool.repo.read("src/b.txt")).toBe("edited since\n");
});

test("a laptop that sleeps past the deadline gets the result that came in time", async () => {
  const pool = await setUpPool();
  await pool.worker();
  const timeoutMs = 12_000;
  const laptop = await pool.laptop({ task: TASK, timeoutMs });
  await pool.holding();
  const overdueAt = Date.now() + timeoutMs;
  laptop.child.kill("SIGSTOP");
  pool.release();
  await waitFor("the deadline", () => Date.now() > overdueAt);
  await pool.redis.ask("client", "kill", "type", "normal");
  laptop.child.kill("SIGCONT");

  expect((await laptop.finished).stdout).toContain('"status":"completed"');
  await pool.expectNothingLeft(laptop.runId);
});

test.each(["cancel", "discard"] as const)("%s reaches the job of a laptop that was killed", async (call) => {
  const pool = await setUpPool();
  await pool.worker();
  const { runId, kill } = await pool.laptop({ task: TASK });
  const pid = await pool.holding();
  await kill();

  expect(await pool.host()[call](runId)).toEqual({ status: call === "cancel" ? "cancelled" : "discarded" });

  expect(isAlive(pid)).toBe(false);
  await pool.expectNothingLeft(runId);
});
