import { appendFileSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { runProgram, tmpWorkspace, writeFiles } from "@handrail/testkit";
import { expect, test } from "vitest";
import { finished, hostIn } from "./support/hosts.js";

const JOURNAL = "background/journal.jsonl";
const V1 = readFileSync(new URL("fixtures/journal-v1.jsonl", import.meta.url), "utf8");

function stateWith(journal: string): string {
  const stateDir = tmpWorkspace();
  writeFiles(stateDir, { [JOURNAL]: journal });
  return stateDir;
}

test("failures and successes stay in the inbox, across restarts, until acknowledged", async () => {
  const cwd = tmpWorkspace();
  const announced: unknown[] = [];
  const first = hostIn(cwd, { onRunEnd: (result) => announced.push(result) });
  const good = await finished(first, "echo fine");
  const bad = await finished(first, "echo broken >&2; exit 1");
  expect(bad).toMatchObject({ status: "failed", error: expect.stringContaining("broken") });
  expect(announced).toEqual([good, bad]);
  await first.close();

  const { stateDir } = first;
  const second = hostIn(cwd, { stateDir });
  expect(await second.results()).toEqual([good, bad]);
  expect([await second.acknowledge(good.runId), await second.acknowledge(good.runId)]).toEqual([true, false]);
  expect(await hostIn(cwd, { stateDir }).results()).toEqual([bad]);
  expect(await second.wait(good.runId)).toEqual(good);
  expect([JOURNAL, "background"].map((path) => statSync(join(stateDir, path)).mode & 0o777)).toEqual([
    0o600, 0o700,
  ]);
});

test("workspaces that share a state directory each see their own runs, by any link", async () => {
  const [cwd, elsewhere] = [tmpWorkspace(), tmpWorkspace()];
  symlinkSync(cwd, join(elsewhere, "link"));
  const runs = hostIn(cwd);
  const result = await finished(runs, "true");
  const other = hostIn(elsewhere, { stateDir: runs.stateDir });
  expect([await other.list(), await other.results(), await other.list({ all: true })]).toEqual([
    [],
    [],
    [result],
  ]);
  expect(await hostIn(join(elsewhere, "link"), { stateDir: runs.stateDir }).list()).toEqual([result]);
});

test("a version 1 journal is read", async () => {
  const runs = hostIn("/home/me/app", { stateDir: stateWith(V1) });
  expect(await runs.list()).toMatchObject([
    {
      status: "completed",
      task: "Fix the tests",
      meta: { chat: 7 },
      summary: "Fixed.",
      branch: "handrail/aaaaaaaaaaaa",
      unseen: ["vendor/"],
      createdAt: 1000,
      startedAt: 1002,
      endedAt: 1007,
    },
    { status: "interrupted", isolation: "none", scheduleId: "cccccccccccc" },
  ]);
  expect(await runs.schedules()).toMatchObject([{ nextAt: 4000, lastRunId: "bbbbbbbbbbbb" }]);
});

test("unknown fields and events, damage and a torn line are tolerated", async () => {
  const notices: string[] = [];
  const stateDir = stateWith(V1.replaceAll('"at":', '"mood":"good","at":'));
  appendFileSync(
    join(stateDir, JOURNAL),
    '{"type":"paused","runId":"aaaaaaaaaaaa"}\n{"type":"new"}\n{}\nnoise\n{"type":"end',
  );
  const runs = hostIn(tmpWorkspace(), { stateDir, onNotice: (notice) => notices.push(notice) });
  await finished(runs, "true", { isolation: "none" });
  expect((await runs.list({ all: true })).map(({ status }) => status)).toEqual([
    "completed",
    "interrupted",
    "completed",
  ]);
  expect(notices).toEqual([expect.stringContaining("damaged")]);
});

test("a result that does not fit on the disk still reaches the waiter, with a notice", async () => {
  const options = { cwd: tmpWorkspace(), stateDir: tmpWorkspace() };
  const script = `
    import { BackgroundRuns } from "${new URL("../dist/index.js", import.meta.url)}";
    const runs = new BackgroundRuns({ ...${JSON.stringify(options)}, execute: () => "x".repeat(50_000), onNotice: console.error });
    const { runId } = await runs.start({ task: "talk", isolation: "none" });
    console.log((await runs.wait(runId)).status);`;
  const limited = [
    "-c",
    'ulimit -f 16; exec "$@"',
    "sh",
    process.execPath,
    "--input-type=module",
    "-e",
    script,
  ];
  expect(await runProgram("sh", limited)).toMatchObject({
    exitCode: 0,
    stdout: "completed\n",
    stderr: expect.stringContaining("Could not record the end"),
  });
  expect(await hostIn(options.cwd, options).results()).toMatchObject([{ status: "interrupted" }]);
});

test("a newer journal is refused and left untouched", async () => {
  const newer = V1.replace('"version":1', '"version":2');
  const runs = hostIn(tmpWorkspace(), { stateDir: stateWith(newer) });
  await expect(runs.list()).rejects.toMatchObject({ code: "LOG_TOO_NEW" });
  expect(await runs.start({ task: "true" })).toMatchObject({
    status: "failed",
    error: expect.stringContaining("version 2"),
  });
  expect(readFileSync(join(runs.stateDir, JOURNAL), "utf8")).toBe(newer);
});
