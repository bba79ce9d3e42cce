import { cpSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { Repo, tmpRepo, tmpWorkspace, writeFiles } from "@handrail/testkit";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import type { BackgroundRuns } from "../src/index.js";
import { finished, hostIn, leftovers, shell, started } from "./support/hosts.js";

beforeEach(() => void vi.stubEnv("XDG_STATE_HOME", tmpWorkspace()));
afterEach(() => vi.unstubAllEnvs());

const idsOf = async (runs: BackgroundRuns, options = {}): Promise<string[]> =>
  (await runs.list(options)).map(({ runId }) => runId);

test("shared hosts list, read, apply and discard each other's runs, and keep their own inbox", async () => {
  const repo = tmpRepo({ "app/a": "a\n" });
  const other = hostIn(repo.path("app"), { shared: true, execute: (context) => context.log(shell(context)) });
  const runs = hostIn(repo.dir, { shared: true });
  const { runId } = await finished(other, "echo b > a; echo Done.");
  const own = await finished(runs, "true");
  await finished(hostIn(repo.dir), "true");
  await finished(hostIn(tmpWorkspace(), { shared: true }), "true");

  expect([await idsOf(runs, { checkout: true }), await runs.results()]).toEqual([[runId, own.runId], [own]]);
  expect(await text(runs.log(runId))).toBe("Done.\n");
  expect(await runs.resume(runId)).toMatchObject({
    error: expect.stringContaining("program that started it"),
  });
  expect(await runs.apply(runId)).toEqual({ status: "applied", paths: ["a"] });
  expect(await runs.discardApplied()).toEqual({ discarded: [runId], kept: [] });
  expect([leftovers(repo), await text(runs.log(runId)), await other.results()]).toEqual([[], "", []]);
});

test("a journal that cannot be read hides no other", async () => {
  const [cwd, notices] = [tmpWorkspace(), [] as string[]];
  const [newer, runs] = [
    hostIn(cwd, { shared: true }),
    hostIn(cwd, { shared: true, onNotice: (line) => notices.push(line) }),
  ];
  await finished(newer, "true");
  writeFiles(newer.stateDir, { "background/journal.jsonl": '{"format":"handrail-runs","version":2}\n' });
  const { runId } = await finished(runs, "true", { isolation: "none" });
  expect([await idsOf(runs, { checkout: true }), notices]).toEqual([
    [runId],
    [expect.stringContaining("version 2")],
  ]);
});

test("a log is followed until its run ends", async () => {
  let finish = (): void => {};
  const runs = hostIn(tmpWorkspace(), {
    async execute({ log }) {
      log("first\n");
      await new Promise<void>((resolve) => {
        finish = resolve;
      });
      log(Buffer.from("last\n"));
    },
  });
  let output = "";
  for await (const chunk of runs.log(await started(runs, "talk"), { follow: true })) {
    output += chunk;
    finish();
  }
  expect(output).toBe("first\nlast\n");
});

test("discardApplied keeps a run that holds more than was applied", async () => {
  const repo = tmpRepo({ a: "a\n" });
  const runs = hostIn(repo.dir);
  const nested = await finished(runs, "echo b > b; git init -q inner; echo x > inner/x");
  const stray = await finished(runs, "git commit -q --allow-empty -m Left; git reset -q HEAD~; echo c > c");
  const partly = await finished(runs, "echo run > a; echo d > d");
  repo.write({ a: "mine\n" });
  for (const { runId } of [nested, stray, partly]) await runs.apply(runId, { skipConflicts: true });
  expect(await runs.discardApplied()).toMatchObject({
    discarded: [],
    kept: [{ runId: nested.runId }, { runId: stray.runId }],
  });
});

test("discardApplied keeps a run whose change was taken back out, even in part", async () => {
  const repo = tmpRepo({ a: "a\n", b: "b\n", c: "c\n" });
  const runs = hostIn(repo.dir);
  const undone = await finished(runs, "echo run > a; rm b; echo run > stays");
  const marked = await finished(runs, "echo run > c");
  const builtOn = await finished(runs, "echo run > d");
  repo.write({ c: "mine\n" });
  for (const { runId } of [undone, marked, builtOn]) await runs.apply(runId, { markers: true });
  repo.write({ a: "a\n", b: "b\n", c: "mine\n", d: "run\nmine\n" });

  expect(await runs.discardApplied()).toEqual({
    discarded: [builtOn.runId],
    kept: [
      { runId: undone.runId, reason: expect.stringContaining("its change to a, b.") },
      { runId: marked.runId, reason: expect.stringContaining("its change to c.") },
    ],
  });
  expect(await runs.apply(undone.runId)).toEqual({ status: "applied", paths: ["a", "b"] });
});

test.each([
  ["renamed", renameSync],
  [
    "moved to another disk",
    (from: string, to: string) => {
      cpSync(from, to, { recursive: true });
      rmSync(from, { recursive: true });
    },
  ],
])("runs and schedules follow a checkout that is %s", async (_, move) => {
  const old = tmpRepo({ "app/a": "a\n" });
  const first = hostIn(old.path("app"));
  const ended = [await finished(first, "echo b > a"), await finished(first, "true", { isolation: "none" })];
  await first.schedule({ task: "true", when: { everyMs: 60_000 } });
  const repo = new Repo(join(tmpWorkspace(), "renamed"));
  move(old.dir, repo.dir);

  const runs = hostIn(repo.path("app"), { stateDir: first.stateDir });
  expect(await runs.list()).toEqual(ended.map((run) => ({ ...run, cwd: repo.path("app") })));
  expect([(await runs.schedules()).length, await first.list()]).toEqual([1, []]);
  expect(await first.apply(`${ended[0]?.runId}`)).toEqual({ status: "applied", paths: ["a"] });
  expect(repo.read("app/a")).toBe("b\n");
});

test("a copy of a checkout does not take its runs", async () => {
  const [repo, copy] = [tmpRepo({ a: "a\n" }), tmpWorkspace()];
  const runs = hostIn(repo.dir);
  const { runId } = await finished(runs, "echo b > a");
  cpSync(repo.dir, copy, { recursive: true });
  expect([await idsOf(hostIn(copy, { stateDir: runs.stateDir })), await idsOf(runs)]).toEqual([[], [runId]]);
});

test("a run during which the checkout is renamed keeps its work", async () => {
  const [old, repo] = [tmpRepo({ a: "a\n" }), new Repo(join(tmpWorkspace(), "renamed"))];
  const first = hostIn(old.dir);
  const { runId } = await finished(first, `echo b > a; mv ${old.dir} ${repo.dir}`);
  expect(await hostIn(repo.dir, { stateDir: first.stateDir }).apply(runId)).toEqual({
    status: "applied",
    paths: ["a"],
  });
});
