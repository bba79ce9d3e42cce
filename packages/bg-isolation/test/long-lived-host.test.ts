import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { tmpRepo, tmpWorkspace } from "@handrail/testkit";
import { expect, test } from "vitest";
import { finished, hostIn } from "./support/hosts.js";

test("a host reads an acknowledged run from the journal, and holds only the unread ones", async () => {
  const runs = hostIn(tmpWorkspace());
  const read = await finished(runs, "echo old");
  await runs.acknowledge(read.runId);
  await finished(runs, "echo old");

  const journal = join(runs.stateDir, "background", "journal.jsonl");
  writeFileSync(journal, readFileSync(journal, "utf8").replaceAll("old\\n", "new\\n"));
  expect((await runs.list()).map(({ summary }) => summary)).toEqual(["new\n", "old\n"]);
});

test("runs that a host no longer holds are listed in order, and answer every call", async () => {
  const repo = tmpRepo({ a: "a\n" });
  const runs = hostIn(repo.dir);
  const ended = [
    await finished(runs, "echo in place", { isolation: "none", meta: { n: 1 } }),
    await finished(runs, "echo work > b"),
    await finished(runs, "echo unchanged"),
  ];
  for (const { runId } of ended) await runs.acknowledge(runId);
  const unread = await finished(runs, "true", { isolation: "none" });
  expect(await runs.list()).toEqual([...ended, unread]);
  expect(await runs.results()).toEqual([unread]);

  for (const run of ended) {
    const { runId } = run;
    expect(await runs.wait(runId)).toEqual(run);
    expect(await runs.acknowledge(runId)).toBe(false);
    expect(await runs.cancel(runId)).toEqual({ status: "already-ended" });
    expect(await runs.resume(runId)).toMatchObject({ error: expect.stringContaining('"completed"') });
    expect((await runs.apply(runId)).status).toBe(run.canApply ? "applied" : "nothing");
    expect(await runs.discard(runId)).toEqual({ status: "discarded" });
  }
  await runs.acknowledge(unread.runId);
  expect((await runs.list()).map(({ discarded }) => discarded)).toEqual([true, true, true, false]);
  expect(await runs.list()).toEqual(await hostIn(repo.dir, { stateDir: runs.stateDir }).list());
  expect(await runs.wait("unknown")).toEqual({ status: "not-found", runId: "unknown" });
});
