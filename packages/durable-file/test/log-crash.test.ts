import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { tmpWorkspace, waitFor } from "@handrail/testkit";
import { expect, test } from "vitest";
import { JsonlLog } from "../src/index.js";
import { kill, startScript } from "./script.js";

const HEADER = { format: "notes", version: 1 };
const OPEN = `const log = new durable.JsonlLog("log", ${JSON.stringify(HEADER)});`;

test("a file cut at any byte keeps its whole records, and takes the next", async () => {
  const log = new JsonlLog(join(tmpWorkspace(), "log"), HEADER);
  const records = [{ a: { b: "日本}" } }, { c: [{}] }, { d: "\t" }];
  await log.append(records.slice(0, 2));
  await log.append(records.slice(2));
  const whole = readFileSync(log.path);
  for (let length = 0; length <= whole.length; length++) {
    const cut = whole.subarray(0, length);
    const kept = records.filter((record) => cut.includes(JSON.stringify(record)));
    writeFileSync(log.path, cut);
    expect((await log.read())?.records ?? []).toEqual(kept);
    await log.append([{ next: true }]);
    expect(await log.read()).toMatchObject({ records: [...kept, { next: true }], damaged: [] });
    expect(readFileSync(log.path).subarray(0, length)).toEqual(cut);
  }
});

test("another writer's torn record does not cost an open writer its next", async () => {
  const log = new JsonlLog(join(tmpWorkspace(), "log"), HEADER);
  const writer = await log.openWriter();
  appendFileSync(log.path, '\t{"torn":"ab');
  await Promise.all([writer.append([{ n: 1 }]), writer.append([{ n: 2 }]), writer.close()]);
  expect(await log.read()).toMatchObject({ records: [{ n: 1 }, { n: 2 }], damaged: [{ line: 2 }] });
  await expect(writer.append([{}])).rejects.toMatchObject({ code: "LOG_CLOSED" });
});

test("every append that resolved survives, when four writers share a new log and are killed", async () => {
  const dir = tmpWorkspace();
  const code = `${OPEN} for (let n = 0; n < 300; n++) {
    await log.append([{ pid: process.pid, n, text: "x".repeat(9000) }]);
    fs.writeSync(1, ".");
  }`;
  const writers = Array.from({ length: 4 }, () => startScript(code, dir));
  await waitFor("some appends", () => writers.every(({ output }) => output.stdout.length >= 30));
  await Promise.all(writers.map(kill));
  const contents = await new JsonlLog(join(dir, "log"), HEADER).read();
  for (const { child, output } of writers) {
    const numbers = contents?.records.filter(({ pid }) => pid === child.pid).map(({ n }) => n) ?? [];
    expect(numbers.length).toBeGreaterThanOrEqual(output.stdout.length);
    expect(numbers).toEqual([...numbers.keys()]);
  }
});

test("an append that does not fit rejects, and the log goes on when there is room", async () => {
  const dir = tmpWorkspace();
  const code = `${OPEN} await log.append([{ n: 1 }]);
    await log.append([{ text: "x".repeat(99999) }]).catch((error) => console.log(error.code));`;
  expect((await startScript(code, dir, "ulimit -f 8").finished).stdout).toBe("EFBIG\n");
  const log = new JsonlLog(join(dir, "log"), HEADER);
  await log.append([{ n: 2 }]);
  expect(await log.read()).toMatchObject({ records: [{ n: 1 }, { n: 2 }], damaged: [] });
});
