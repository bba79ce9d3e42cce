import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { tmpWorkspace } from "@handrail/testkit";
import { expect, test } from "vitest";
import { type RepairLoopOptions, readReceipt, runRepairLoop } from "../src/index.js";

// A second run of this gate would pass, so any green result shows a gate that should not have started.
const GATE = "echo >> gates; [ $(wc -l < gates) -gt 1 ]";
const gatesRun = (cwd: string): number => readFileSync(join(cwd, "gates"), "utf8").length;

test.each<[string, string, Partial<RepairLoopOptions>]>([
  ["exits 1", "repair-failed", { repair: "false" }],
  ["is missing", "repair-failed", { repair: ["no-such-agent"] }],
  ["throws", "repair-failed", { repair: () => Promise.reject(new Error("no key")) }],
  ["cannot be recorded at its start", "repair-failed", { receiptDir: "gates/below" }],
  ["cannot be recorded at its end", "repair-failed", { repair: "rm -r .handrail" }],
  [
    "times out and then exits 0",
    "timeout",
    { repair: "trap 'exit 0' TERM; sleep 60 & wait", repairTimeoutMs: 200 },
  ],
  [
    "times out and then returns",
    "timeout",
    { repair: ({ signal }) => once(signal, "abort"), repairTimeoutMs: 20 },
  ],
  ["ignores its signal", "cleanup-unverified", { repair: () => new Promise(() => {}), repairTimeoutMs: 20 }],
  [
    "has a wrapper that throws",
    "repair-failed",
    { aroundRepair: (run) => run().then(() => Promise.reject("full disk")) },
  ],
  ["has a wrapper that skips it", "repair-failed", { aroundRepair: async () => {} }],
  [
    "has a wrapper that hides its failure",
    "repair-failed",
    { repair: "false", aroundRepair: async (run) => Object.assign(await run(), { status: "launched" }) },
  ],
])("a repair that %s ends the loop as %s", async (_name, status, options) => {
  const cwd = tmpWorkspace();
  const result = await runRepairLoop({ cwd, gate: GATE, repair: "true", ...options });
  expect([result.status, result.attempts.length, gatesRun(cwd)]).toEqual([status, 1, 1]);
  expect(result.attempts[0]?.error).toBeTruthy();
});

test("a repair that exits 0 while a process that cannot be found holds its output is unverified", async () => {
  const cwd = tmpWorkspace();
  // This daemon sheds every sign of its tree: session, parent, environment and limits.
  const daemon = "env -i setsid prlimit --locks=0:0 sh -c 'echo $$ > daemon; exec sleep 60'";
  const repair = `(${daemon} &); until [ -s daemon ]; do sleep 0.05; done`;
  const result = await runRepairLoop({ cwd, gate: GATE, repair, repairTimeoutMs: 30_000 });
  process.kill(Number(readFileSync(join(cwd, "daemon"), "utf8")), "SIGKILL");

  expect(result.attempts[0]).toMatchObject({ status: "cleanup-unverified", exitCode: 0 });
  expect([result.status, gatesRun(cwd)]).toEqual(["cleanup-unverified", 1]);
});

test.each(["gate", "repair"])("cancelling during the %s starts nothing more", async (source) => {
  const cwd = tmpWorkspace();
  const stop = new AbortController();
  const result = await runRepairLoop({
    cwd,
    gate: source === "gate" ? `${GATE}; echo; sleep 60` : GATE,
    repair: "echo; sleep 60",
    signal: stop.signal,
    onProgress: (event) => event.type === "output" && stop.abort(),
  });
  expect([result.status, result.attempts.length, gatesRun(cwd)]).toEqual([
    "aborted",
    source === "gate" ? 0 : 1,
    1,
  ]);
});

test.each([
  { gate: "sleep 60", repair: "true" },
  { gate: "false", repair: "sleep 60" },
  { gate: "date +%N; false", repair: "true", maxAttempts: 1e6 },
])("timeoutMs covers the whole loop: %o", async (options) => {
  const result = await runRepairLoop({ cwd: tmpWorkspace(), timeoutMs: 300, ...options });
  expect(result.status).toBe("timeout");
  for (const { receiptPath } of result.attempts.filter(({ receiptPath }) => receiptPath)) {
    expect(["launched", "timeout"]).toContain((await readReceipt(receiptPath ?? "")).status);
  }
});

test("a wrapper runs around the repair and not around the gate", async () => {
  const cwd = tmpWorkspace();
  const seen: unknown[] = [];
  const result = await runRepairLoop({
    cwd,
    gate: GATE,
    repair: async () => seen.push("repair"),
    async aroundRepair(run) {
      seen.push(gatesRun(cwd));
      seen.push((await run()).status, gatesRun(cwd));
    },
  });
  expect([result.status, seen]).toEqual(["repaired", [1, "repair", "launched", 1]]);
});

test.each([{ maxAttempts: -1 }, { maxAttempts: 1.5 }, { gateTimeoutMs: -1 }, { protect: ["../other"] }])(
  "%o is a RangeError",
  async (bad) => {
    await expect(
      runRepairLoop({ cwd: tmpWorkspace(), gate: "true", repair: "true", ...bad }),
    ).rejects.toThrow(RangeError);
  },
);
