import { chmodSync, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { isAlive, tmpRepo, tmpWorkspace, writeFiles } from "@handrail/testkit";
import { expect, test } from "vitest";
import {
  type AgentRunResult,
  type LaunchOptions,
  launchRepair,
  REPAIR_PRESETS,
  readReceipt,
  relaunchRepair,
} from "../src/index.js";

const V1 = fileURLToPath(new URL("fixtures/receipt-v1.json", import.meta.url));
const beside = (result: AgentRunResult, name: string): string =>
  readFileSync(join(dirname(result.receiptPath ?? ""), name), "utf8");

test("the prompt arrives on stdin and in a file, and no shell reads it", async () => {
  const cwd = tmpWorkspace();
  const prompt = `$(touch owned) \`touch owned\` "'; {promptFile}\n${"é".repeat(200_000)}`;
  const result = await launchRepair({ command: 'cat; cat "$HANDRAIL_PROMPT_FILE" >&2', prompt, cwd });

  expect(result).toEqual({
    status: "launched",
    exitCode: 0,
    receiptPath: expect.stringMatching(/receipt\.json$/),
  });
  for (const name of ["prompt.md", "stdout.log", "stderr.log"]) expect(beside(result, name)).toBe(prompt);
  expect(existsSync(join(cwd, "owned"))).toBe(false);
});

test("the caller's timers fire during a repair", async () => {
  const cwd = tmpWorkspace();
  const onOutput = (): unknown => setTimeout(() => writeFiles(cwd, { tick: "" }), 1);
  const command = "echo; until [ -e tick ]; do sleep 0.02; done";
  expect((await launchRepair({ command, prompt: "", cwd, onOutput, timeoutMs: 60_000 })).status).toBe(
    "launched",
  );
});

test("a failure is recorded privately, without the environment, and out of git's sight", async () => {
  const repo = tmpRepo({ "a.txt": "a" });
  repo.write({ "notes/mine.txt": "mine" });
  const env = { PATH: process.env.PATH, KEY: "hunter2" };
  const result = await launchRepair({
    command: "echo no >&2; exit 4",
    prompt: "p",
    cwd: repo.dir,
    env,
    receiptDir: "notes",
  });

  expect(result).toMatchObject({ status: "failed", exitCode: 4, error: "The repair exited with code 4." });
  expect(await readReceipt(result.receiptPath ?? "")).toMatchObject({
    version: 1,
    status: "failed",
    exitCode: 4,
  });
  expect(beside(result, "receipt.json")).not.toContain("hunter2");
  expect(beside(result, "stderr.log")).toBe("no\n");
  expect(repo.status()).toEqual(["?? notes/mine.txt"]);
  const folder = dirname(result.receiptPath ?? "");
  for (const name of [".", ...readdirSync(folder)]) expect(statSync(join(folder, name)).mode & 0o077).toBe(0);
});

test("a cancelled repair stays cancelled though it exits 0, and its tree is gone", async () => {
  const stop = new AbortController();
  const command = "trap 'exit 0' TERM; setsid sleep 60 & echo $!; wait";
  const result = await launchRepair({
    command,
    prompt: "",
    cwd: tmpWorkspace(),
    signal: stop.signal,
    onOutput: () => stop.abort(),
  });

  expect(result).toMatchObject({ status: "aborted", exitCode: 0 });
  expect(isAlive(Number(beside(result, "stdout.log")))).toBe(false);
});

test("a repair that cannot be recorded, has no folder or is already cancelled does not start", async () => {
  const cwd = tmpWorkspace();
  writeFiles(cwd, { file: "" });
  const base = { command: ["touch", join(cwd, "ran")], prompt: "", cwd };

  expect(await launchRepair({ ...base, receiptDir: "file/below" })).toMatchObject({
    status: "failed",
    receiptPath: null,
  });
  expect((await launchRepair({ ...base, cwd: join(cwd, "typo") })).error).toContain("typo");
  expect((await launchRepair({ ...base, signal: AbortSignal.abort() })).status).toBe("aborted");
  expect(readdirSync(cwd)).toEqual(["file"]);
});

test("a missing agent is named", async () => {
  const result = await launchRepair({ command: ["no-such-agent"], prompt: "", cwd: tmpWorkspace() });
  expect(result).toMatchObject({
    status: "failed",
    error: expect.stringMatching(/no-such-agent.*not found/),
  });
});

test.each(Object.entries(REPAIR_PRESETS))(
  "the %s preset hands its program the prompt",
  async (name, command) => {
    const cwd = tmpWorkspace();
    writeFiles(cwd, { [name]: `#!/bin/sh\n${name === "aider" ? 'shift $(($# - 1)); cat "$1"' : "cat"}` });
    chmodSync(join(cwd, name), 0o755);
    const result = await launchRepair({
      command,
      prompt: "fix it",
      cwd,
      env: { PATH: `${cwd}:${process.env.PATH}` },
    });
    expect(beside(result, "stdout.log")).toBe("fix it");
  },
);

test("an attempt is launched again from its receipt, which stays as it was", async () => {
  const cwd = tmpWorkspace();
  const first = await launchRepair({
    command: ["sh", "-c", 'cat "$0" >> seen', "{promptFile}"],
    prompt: "again\n",
    cwd,
  });
  const recorded = beside(first, "receipt.json");
  const second = await relaunchRepair(first.receiptPath ?? "");

  expect(readFileSync(join(cwd, "seen"), "utf8")).toBe("again\nagain\n");
  expect(second.receiptPath).not.toBe(first.receiptPath);
  expect(beside(first, "receipt.json")).toBe(recorded);
});

test("a function's receipt needs a command to be launched again", async () => {
  const first = await launchRepair({ command: async () => "done", prompt: "p", cwd: tmpWorkspace() });
  expect(beside(first, "stdout.log")).toBe("done");
  await expect(relaunchRepair(first.receiptPath ?? "")).rejects.toMatchObject({
    code: "RECEIPT_HAS_NO_COMMAND",
  });
  expect(beside(await relaunchRepair(first.receiptPath ?? "", { command: "cat" }), "stdout.log")).toBe("p");
});

test.each([
  ["as written", (text: string) => text],
  ["with a byte order mark and CRLF", (text: string) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
  ["as UTF-16", (text: string) => Buffer.from(`\uFEFF${text}`, "utf16le")],
])("a version 1 receipt launches %s", async (_name, save) => {
  const cwd = tmpWorkspace();
  writeFiles(cwd, { "old/receipt.json": save(readFileSync(V1, "utf8")) });
  expect(beside(await relaunchRepair(join(cwd, "old/receipt.json"), { cwd }), "stdout.log")).toBe(
    "Fix the sum.\n",
  );
});

test.each([
  ["RECEIPT_TOO_NEW", (text: string) => text.replace('"version": 1', '"version": 2')],
  ["RECEIPT_INVALID", (text: string) => text.slice(0, 80)],
  ["RECEIPT_INVALID", (text: string) => text.replace('"command"', '"other"')],
  ["RECEIPT_INVALID", () => "null"],
])("a receipt is refused with %s", async (code, damage) => {
  const cwd = tmpWorkspace();
  writeFiles(cwd, { "receipt.json": damage(readFileSync(V1, "utf8")) });
  await expect(relaunchRepair(join(cwd, "receipt.json"), { cwd })).rejects.toMatchObject({ code });
});

test.each([
  [{ command: [] }, TypeError],
  [{ command: " " }, TypeError],
  [{ prompt: undefined }, TypeError],
  [{ timeoutMs: Number.NaN }, RangeError],
  [{ timeoutMs: 2 ** 31 }, RangeError],
])("%o is refused before any effect", async (bad, Kind) => {
  const cwd = tmpWorkspace();
  await expect(launchRepair({ command: "true", prompt: "", cwd, ...bad } as LaunchOptions)).rejects.toThrow(
    Kind,
  );
  expect(readdirSync(cwd)).toEqual([]);
});
