import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { gitShim, tmpRepo, tmpWorkspace, waitFor } from "@handrail/testkit";
import { afterEach, expect, test, vi } from "vitest";
import type { ResumeCandidate, RunContext } from "../src/index.js";
import { kill, startHost } from "./support/host-process.js";
import { changedOn, hostIn, leftovers, shell, shellThenHang, started } from "./support/hosts.js";

afterEach(() => vi.unstubAllEnvs());

/** Kills a host in the middle of one isolated run, in a dirty checkout. */
async function crashedRun() {
  const repo = tmpRepo({ a: "a\n" });
  repo.write({ mine: "SECRET\n" });
  const [stateDir, mark] = [tmpWorkspace(), join(tmpWorkspace(), "mark")];
  const host = startHost({
    cwd: repo.dir,
    stateDir,
    hang: true,
    start: [{ task: `echo step >> log; touch ${mark}` }],
  });
  await waitFor("the edit", () => existsSync(mark));
  await kill(host);
  const [candidate] = await hostIn(repo.dir, { stateDir }).scanResumeCandidates();
  return { repo, stateDir, ...(candidate as ResumeCandidate) };
}

test("an isolated run keeps its partial work, and only one host resumes it", async () => {
  const { repo, stateDir, runId, canResume, worktreePath } = await crashedRun();
  expect([canResume, existsSync(`${worktreePath}/log`)]).toEqual([true, true]);
  expect(await hostIn(tmpWorkspace(), { stateDir }).resume(runId)).toMatchObject({
    error: expect.stringContaining("belongs to"),
  });

  const execute = (context: RunContext): string => `${shell(context)}${context.resumed}`;
  const [one, two] = [hostIn(repo.dir, { stateDir, execute }), hostIn(repo.dir, { stateDir, execute })];
  const answers = await Promise.all([one.resume(runId), two.resume(runId)]);
  expect(answers.map(({ status }) => status).sort()).toEqual(["failed", "started"]);
  const result = await one.wait(runId);
  expect(result).toMatchObject({ status: "completed", summary: "true" });
  expect(repo.git("show", `${result.branch}:log`)).toBe("step\nstep\n");
  expect(changedOn(repo, result.branch)).toEqual(["A log"]);
  expect(await two.scanResumeCandidates()).toEqual([]);
});

test("an interrupted run can be applied and discarded without resuming", async () => {
  const { repo, stateDir, runId } = await crashedRun();
  const runs = hostIn(repo.dir, { stateDir });
  expect(await runs.apply(runId)).toEqual({ status: "applied", paths: ["log"] });
  await runs.discard(runId);
  expect([leftovers(repo), await runs.scanResumeCandidates()]).toEqual([[], []]);
});

test("a run whose worktree was deleted cannot be resumed, but can be discarded", async () => {
  const { repo, stateDir, runId, worktreePath } = await crashedRun();
  rmSync(`${worktreePath}`, { recursive: true });
  const runs = hostIn(repo.dir, { stateDir });
  expect(await runs.scanResumeCandidates()).toMatchObject([
    { canResume: false, reason: expect.stringContaining("no longer exists") },
  ]);
  await runs.discard(runId);
  expect(leftovers(repo)).toEqual([]);
});

test("a run in place is interrupted for good, and a waiter learns of it", async () => {
  const [cwd, stateDir] = [tmpWorkspace(), tmpWorkspace()];
  const host = startHost({ cwd, stateDir, hang: true, start: [{ task: "touch half" }] });
  await waitFor("the edit", () => existsSync(join(cwd, "half")));
  const runs = hostIn(cwd, { stateDir });
  const runId = `${(await runs.list())[0]?.runId}`;
  const waiting = runs.wait(runId);
  await kill(host);
  expect((await waiting).status).toBe("interrupted");
  const reason = expect.stringContaining("partial edits may remain");
  expect(await runs.scanResumeCandidates()).toMatchObject([{ runId, canResume: false, reason }]);
  expect(await runs.resume(runId)).toEqual({ status: "failed", error: reason });
  expect(readdirSync(join(stateDir, "background/hosts"))).toEqual([]);
});

const dieAt = (pattern: string): NodeJS.ProcessEnv => ({
  PATH: gitShim(`case "$*" in ${pattern}) kill -9 $HOST_PID; exit 1;; esac`).PATH,
});

test("a run that was killed before it had a worktree names no branch and no folder", async () => {
  const repo = tmpRepo({ a: "a\n" });
  const stateDir = tmpWorkspace();
  await startHost({ cwd: repo.dir, stateDir, dieAfter: "created", start: [{ task: "true" }] }).finished;
  const runs = hostIn(repo.dir, { stateDir });
  const listed = await runs.list();
  const reports = [listed, await runs.results(), await runs.scanResumeCandidates()].flat();
  reports.push((await runs.wait(`${listed[0]?.runId}`)) as ResumeCandidate);
  expect(reports.map(({ status, branch, worktreePath }) => [status, branch, worktreePath])).toEqual(
    Array(4).fill(["interrupted", undefined, undefined]),
  );
});

test("an interrupted run names its branch and its folder for as long as each exists", async () => {
  const { repo, stateDir, runId, branch, worktreePath } = await crashedRun();
  const runs = hostIn(repo.dir, { stateDir });
  repo.git("pack-refs", "--all");
  expect(await runs.list()).toMatchObject([{ branch: `handrail/${runId}`, worktreePath, canApply: true }]);
  repo.git("branch", "-D", `${branch}`);
  rmSync(`${worktreePath}`, { recursive: true });
  const [run] = await runs.list();
  expect([run?.branch, run?.worktreePath, run?.canApply]).toEqual([undefined, undefined, false]);
});

test.each<[string, { dieAfter?: string; at?: string }]>([
  ["before its worktree", { at: '*"worktree add"*' }],
  ["in the checkout", { at: '*"read-tree --reset"*' }],
  ["in the baseline", { at: '*"update-ref --no-deref"*' }],
  ["while saving", { at: "*for-each-ref*" }],
  ["before its branch moves", { at: '*"update-ref --stdin"*' }],
  ["once it is saved", { dieAfter: "saved" }],
  ["in the clean-up", { dieAfter: "removing" }],
])("a host killed %s loses nothing and leaves nothing", async (_, { at, dieAfter }) => {
  const repo = tmpRepo({ a: "a\n" });
  repo.write({ mine: "SECRET\n" });
  const stateDir = tmpWorkspace();
  const host = startHost(
    { cwd: repo.dir, stateDir, dieAfter, start: [{ task: "echo work > work" }] },
    at ? dieAt(at) : {},
  );
  expect((await host.finished).signal).toBe("SIGKILL");

  const shim = gitShim();
  vi.stubEnv("PATH", shim.PATH);
  const runs = hostIn(repo.dir, { stateDir });
  const candidates = await runs.scanResumeCandidates();
  expect(shim.calls()).toEqual([]);
  expect(leftovers(repo).filter((name) => name.endsWith(".lock"))).toEqual([]);
  if (dieAfter === "removing") expect(candidates).toEqual([]);
  for (const { runId } of candidates) await runs.resume(runId);
  const { runId, status, branch } = await runs.wait(`${(await runs.list())[0]?.runId}`);
  expect([status, changedOn(repo, branch)]).toEqual(["completed", ["A work"]]);
  await runs.discard(runId);
  expect([leftovers(repo), readdirSync(join(stateDir, "worktrees"))]).toEqual([[], []]);
  repo.git("fsck", "--strict");
});

test.each([{}, { mine: "SECRET\n" }])(
  "a run that close() saved goes on from its work (edits: %j)",
  async (edits) => {
    const repo = tmpRepo({ ".gitignore": ".env\n", ".worktreeinclude": ".env\n" });
    repo.write({ ".env": "KEY\n", ...edits });
    const setup = "mine" in edits ? { command: "echo again >> generated" } : undefined;
    const first = hostIn(repo.dir, { execute: shellThenHang });
    const runId = await started(first, "cat .env >> log", { setup });
    await waitFor("the edit", () => existsSync(join(first.stateDir, "worktrees", runId, "log")));
    await first.close();

    const second = hostIn(repo.dir, { stateDir: first.stateDir });
    expect(await second.resume(runId)).toMatchObject({ status: "started", runId });
    const { branch } = await second.wait(runId);
    expect([changedOn(repo, branch), repo.git("show", `${branch}:log`)]).toEqual([["A log"], "KEY\nKEY\n"]);
  },
);
