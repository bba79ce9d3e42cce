import { readFileSync } from "node:fs";
import { join } from "node:path";
import { tmpWorkspace, writeFiles } from "@handrail/testkit";
import { expect, test } from "vitest";
import { type RepairLoopOptions, readReceipt, runRepairLoop } from "../src/index.js";

/** A gate that says how many repairs there have been, and passes after `needed`. */
const gateNeeding = (needed: number): string =>
  `touch repairs; n=$(wc -l < repairs); echo "only $n"; [ $n -ge ${needed} ]`;
const REPAIR = 'echo >> repairs; echo "tried plan $(wc -l < repairs)"';

test("a green gate launches nothing", async () => {
  const result = await runRepairLoop({ cwd: tmpWorkspace(), gate: ["true"], repair: "exit 9" });
  expect(result).toMatchObject({ status: "passed", attempts: [] });
});

test("the gate runs after the last repair too, and each prompt tells of the earlier attempts", async () => {
  const steps: string[] = [];
  const result = await runRepairLoop({
    cwd: tmpWorkspace(),
    gate: gateNeeding(2),
    repair: REPAIR,
    maxAttempts: 2,
    onProgress: (event) => event.type.endsWith("started") && steps.push(`${event.type} ${event.attempt}`),
  });

  expect(result).toMatchObject({ status: "repaired", message: "The gate passes after 2 repairs." });
  expect(steps).toEqual([
    "gate-started 0",
    "repair-started 1",
    "gate-started 1",
    "repair-started 2",
    "gate-started 2",
  ]);
  const { prompt } = await readReceipt(result.attempts[1]?.receiptPath ?? "");
  expect(prompt).toMatch(/attempt 2 of 2.*only 1.*Attempt 1.*only 0.*tried plan 1/s);
});

test("a given prompt goes to the first repair only", async () => {
  const options = { cwd: tmpWorkspace(), gate: gateNeeding(2), repair: REPAIR, prompt: "As before." };
  const { attempts } = await runRepairLoop(options);
  const receipts = await Promise.all(attempts.map(({ receiptPath }) => readReceipt(receiptPath ?? "")));
  expect(receipts.map(({ prompt }) => prompt)).toEqual(["As before.", expect.stringContaining("only 1")]);
});

test("a repair that claims success does not make the gate pass", async () => {
  const result = await runRepairLoop({
    cwd: tmpWorkspace(),
    gate: gateNeeding(9),
    repair: REPAIR,
    maxAttempts: 4,
  });
  expect([result.status, result.attempts.length, result.gate?.output]).toEqual(["exhausted", 4, "only 4\n"]);
});

test("a flood of coloured output makes a short plain prompt with its start and end", async () => {
  let prompt = "";
  const gate = "printf '\\033[31mfirst\\033[0m ```\\0\\n'; yes 😀 | head -c 3000000; echo last >&2; false";
  const repair: RepairLoopOptions["repair"] = async (request) => {
    prompt = request.prompt;
  };
  await runRepairLoop({ cwd: tmpWorkspace(), gate, repair, maxAttempts: 1 });

  expect(prompt).toMatch(/\n````\nfirst ```\n.*left out.*last\n````\n/s);
  expect(prompt).not.toMatch(/\p{Surrogate}/u);
  expect(prompt.length).toBeLessThan(26_000);
});

test("a gate that hangs is stopped and handed to the repair", async () => {
  const result = await runRepairLoop({
    cwd: tmpWorkspace(),
    gate: "sleep 60",
    repair: "grep -q 'did not finish'",
    gateTimeoutMs: 50,
    maxAttempts: 1,
  });
  expect(result).toMatchObject({
    status: "exhausted",
    attempts: [{ status: "launched", failure: { status: "timeout" } }],
  });
});

test("a gate that cannot start costs no repair", async () => {
  const result = await runRepairLoop({ cwd: tmpWorkspace(), gate: ["no-such-gate"], repair: "true" });
  expect(result).toMatchObject({
    status: "gate-not-started",
    attempts: [],
    message: expect.stringContaining("no-such-gate"),
  });
});

test("the gate does not see the repair's environment", async () => {
  const cwd = tmpWorkspace();
  const env = { PATH: process.env.PATH };
  const gate = 'echo "gate:$KEY" >> seen; grep -q repair seen';
  await runRepairLoop({
    cwd,
    gate,
    repair: 'echo "repair:$KEY" >> seen',
    env,
    repairEnv: { ...env, KEY: "k" },
  });
  expect(readFileSync(join(cwd, "seen"), "utf8")).toBe("gate:\nrepair:k\ngate:\n");
});

test.each([
  [
    "stalled",
    'echo "not ok ($(date +%N)ms) at $(date +%FT%T.%NZ) in $(mktemp -u)/x.js"; echo "# duration_ms 1.$$"',
  ],
  ["stalled", 'echo "1 failed in 0.$$s, Time: 1m $$.5 s, /var/folders/$$/T/a"'],
  ["exhausted", 'echo "$(wc -l < repairs) failed in 0.1s"'],
  ["exhausted", 'echo "at $PWD/case$(wc -l < repairs).js"'],
  ["exhausted", 'echo "at a.js:12:1$(wc -l < repairs)"'],
])("the loop ends as %s when the gate prints: %s", async (status, print) => {
  const cwd = tmpWorkspace();
  writeFiles(cwd, { repairs: "" });
  const result = await runRepairLoop({ cwd, gate: `${print}; false`, repair: REPAIR, maxAttempts: 4 });
  expect([result.status, result.attempts.length]).toEqual([status, status === "stalled" ? 2 : 4]);
});

test("a real test runner's unchanged failure is a stall", async () => {
  const cwd = tmpWorkspace();
  writeFiles(cwd, { "a.test.js": 'require("node:test")("sum", () => require("node:assert").equal(1, 2))' });
  const result = await runRepairLoop({
    cwd,
    gate: [process.execPath, "--test"],
    repair: "true",
    maxAttempts: 5,
  });
  expect([result.status, result.attempts.length]).toEqual(["stalled", 2]);
});

test("three loops at once keep every receipt", async () => {
  const receiptDir = tmpWorkspace();
  const run = () => runRepairLoop({ cwd: tmpWorkspace(), gate: gateNeeding(3), repair: REPAIR, receiptDir });
  const attempts = (await Promise.all([run(), run(), run()])).flatMap((result) => result.attempts);
  const receipts = await Promise.all(attempts.map(({ receiptPath }) => readReceipt(receiptPath ?? "")));
  expect(new Set(receipts.map(({ cwd, prompt }) => cwd + prompt)).size).toBe(9);
});
