import { isAlive, waitFor } from "@handrail/testkit";
import { expect, test } from "vitest";
import { finish, HOLD, logOf, setUpPool, start } from "./support/pool.js";

test("cancel reaches the worker, and the work so far comes back", async () => {
  const pool = await setUpPool();
  await pool.worker();
  const runs = pool.host();
  const runId = await start(runs, `touch half; ${HOLD}`);
  const pid = await pool.holding();

  expect(await runs.cancel(runId)).toEqual({ status: "cancelled" });

  expect(isAlive(pid)).toBe(false);
  expect(await runs.diff(runId)).toMatchObject({ paths: ["half"] });
  await pool.expectNothingLeft(runId);
});

test("the worker keeps the deadline by itself", async () => {
  const pool = await setUpPool();
  const { runId, kill } = await pool.laptop({ task: `touch half; ${HOLD}`, timeoutMs: 8000 });
  await kill();
  await pool.worker();
  const pid = await pool.holding();
  await waitFor("the deadline", () => !isAlive(pid));

  const runs = pool.host();
  await runs.resume(runId);

  expect(await runs.wait(runId)).toMatchObject({
    status: "timeout",
    error: "The run passed its deadline of 8000 ms.",
  });
  expect(await runs.diff(runId)).toMatchObject({ paths: ["half"] });
});

test("a queue with no worker says so, and a job that waits can be cancelled, time out or be taken later", async () => {
  const pool = await setUpPool();
  const runs = pool.host();

  const cancelled = await start(runs, "true");
  expect(pool.notices).toEqual([expect.stringMatching(/^No worker is on the queue/)]);
  expect(await runs.cancel(cancelled)).toEqual({ status: "cancelled" });
  await pool.expectNothingLeft(cancelled);

  const late = await finish(runs, "true", { timeoutMs: 200 });
  expect(late).toMatchObject({
    status: "timeout",
    error: expect.stringContaining("The queue has no worker."),
  });

  const taken = await start(runs, "true");
  await waitFor("the log to say so", async () => (await logOf(runs, taken)).includes("No worker"));
  await pool.worker();
  expect(await runs.wait(taken)).toMatchObject({ status: "completed" });
});

test("an unreachable queue or remote is the start's own error, and leaves nothing", async () => {
  const pool = await setUpPool();
  const errorOf = async (options = {}) =>
    ((await pool.host(options).start({ task: "true" })) as { error: string }).error;

  expect(await errorOf({ remote: "no-such" })).toMatch(/^Cannot push to the remote .*no-such/);
  expect(await errorOf({ connection: `${pool.redis.url}/99` })).toContain("DB index is out of range");
  pool.remote.bare.sh("git config receive.hideRefs refs/handrail");
  expect(await errorOf()).toContain("deny updating a hidden ref");
  await pool.remote.stop();
  expect(await errorOf()).toContain(`Cannot push to the remote ${pool.remote.url}`);
  const withToken = await errorOf({ remote: pool.remote.url.replace("git://", "http://me:t0ken@") });
  expect(withToken).toMatch(/^Cannot push/);
  expect(withToken).not.toContain("t0ken");
  expect(await pool.redis.ask("llen", "bull:handrail:wait")).toBe("0");
  await pool.redis.kill();
  expect(await errorOf()).toContain(`Cannot use the queue at ${pool.redis.url}: connect ECONNREFUSED`);
  await expect(pool.worker()).rejects.toThrow("QUEUE_UNREACHABLE");

  expect(await pool.host().list()).toEqual([]);
  expect(pool.repo.git("for-each-ref", "--format=%(refname)")).toBe("refs/heads/main\n");
  expect(pool.repo.git("worktree", "list").trim().split("\n")).toHaveLength(1);
});

test("a worker that cannot push keeps the work, and says where", async () => {
  const pool = await setUpPool();
  await pool.worker();
  const runs = pool.host();
  const runId = await start(runs, `touch precious; ${HOLD}`);
  await pool.holding();
  pool.remote.bare.write({
    "hooks/update": '#!/bin/sh\ncase "$1" in */report-*) echo "Over quota"; exit 1; esac\n',
  });
  pool.remote.bare.sh("chmod +x hooks/update");
  pool.release();

  const { status, error = "" } = await runs.wait(runId);

  expect([status, error]).toEqual(["failed", expect.stringContaining("Over quota")]);
  const [, clone = "", branch = ""] = /in the repository (.*): (\S+)$/.exec(error) ?? [];
  expect(pool.repo.git("-C", clone, "ls-tree", "--name-only", branch)).toContain("precious");
});
