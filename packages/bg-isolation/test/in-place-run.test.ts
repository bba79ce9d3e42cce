import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { gitShim, tmpRepo, tmpWorkspace, waitFor } from "@handrail/testkit";
import { afterEach, expect, test, vi } from "vitest";
import { finished, hostIn, shellThenHang, started } from "./support/hosts.js";

afterEach(() => vi.unstubAllEnvs());

test.each(["installed", "missing"])(
  "outside a repository, with git %s, auto works in place and says so once",
  async (git) => {
    const cwd = tmpWorkspace();
    if (git === "missing") vi.stubEnv("PATH", cwd);
    const notices: string[] = [];
    const runs = hostIn(cwd, {
      execute: (context) => context.cwd,
      onNotice: (notice) => notices.push(notice),
    });
    for (const result of await Promise.all([finished(runs, "one"), finished(runs, "two")])) {
      expect(result).toMatchObject({ status: "completed", isolation: "none", summary: cwd });
      expect(result).not.toHaveProperty("branch");
    }
    expect(notices).toEqual([expect.stringContaining("without isolation")]);
  },
);

test("start-up writes nothing, and neither it nor a run in place calls git", async () => {
  const repo = tmpRepo({ a: "a\n" });
  const shim = gitShim();
  vi.stubEnv("PATH", shim.PATH);
  const runs = hostIn(repo.dir);
  const answers = [
    runs.list(),
    runs.results(),
    runs.scanResumeCandidates(),
    runs.schedules(),
    runs.startScheduler(),
  ];
  expect(await Promise.all(answers)).toEqual([[], [], [], [], undefined]);
  expect(await runs.wait("unknown")).toEqual({ status: "not-found", runId: "unknown" });
  expect(await runs.cancel("unknown")).toEqual({ status: "not-found" });
  expect(readdirSync(runs.stateDir)).toEqual([]);
  await finished(runs, "echo b > a", { isolation: "none" });
  expect([repo.read("a"), shim.calls()]).toEqual(["b\n", []]);
});

test("the pool takes runs in order, and a queued run can be cancelled", async () => {
  const cwd = tmpWorkspace();
  const runs = hostIn(cwd, { concurrency: 1, execute: shellThenHang });
  const ids: string[] = [];
  for (const name of "abcd") ids.push(await started(runs, `touch ${name}`, { isolation: "none" }));
  const [first = "", second = ""] = ids;
  await waitFor("the first run", () => existsSync(join(cwd, "a")));
  expect(await runs.cancel(second)).toEqual({ status: "cancelled" });
  await runs.cancel(first);
  await waitFor("the third run", () => existsSync(join(cwd, "c")));
  expect((await runs.list()).map(({ status }) => status)).toEqual([
    "cancelled",
    "cancelled",
    "running",
    "queued",
  ]);
  expect(await runs.cancel(first)).toEqual({ status: "already-ended" });
  await runs.close();
  expect(readdirSync(cwd).sort()).toEqual(["a", "c"]);
});

test("a run ends at its deadline, and a bounded wait leaves the run alone", async () => {
  const runs = hostIn(tmpWorkspace(), { execute: shellThenHang, timeoutMs: Number.POSITIVE_INFINITY });
  expect(await finished(runs, "true", { timeoutMs: 20 })).toMatchObject({
    status: "timeout",
    error: expect.stringContaining("20 ms"),
  });
  const runId = await started(runs, "true");
  await expect(runs.wait(runId, { timeoutMs: 20 })).rejects.toMatchObject({ code: "WAIT_TIMEOUT" });
  await expect(runs.wait(runId, { signal: AbortSignal.timeout(20) })).rejects.toMatchObject({
    name: "TimeoutError",
  });
  expect(await runs.cancel(runId)).toEqual({ status: "cancelled" });
});

test("a listener that throws does not harm the run", async () => {
  const notices: string[] = [];
  const onRunEnd = (): Promise<never> => Promise.reject(new Error("chat is gone"));
  const runs = hostIn(tmpWorkspace(), { onRunEnd, onNotice: (notice) => notices.push(notice) });
  expect((await finished(runs, "true", { isolation: "none" })).status).toBe("completed");
  expect(notices).toEqual([expect.stringContaining("chat is gone")]);
});
