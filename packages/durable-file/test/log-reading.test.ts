import { appendFileSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { tmpWorkspace } from "@handrail/testkit";
import { expect, test } from "vitest";
import { JsonlLog } from "../src/index.js";

const HEADER = { format: "notes", version: 1 };

function newLog(): JsonlLog {
  return new JsonlLog(join(tmpWorkspace(), "log"), HEADER);
}

test("a version 1 file loads", async () => {
  const log = new JsonlLog(fileURLToPath(new URL("fixtures/log-v1.jsonl", import.meta.url)), HEADER);
  expect(await log.readHeader()).toEqual({ ...HEADER, title: "v1" });
  expect(await log.read()).toMatchObject({ records: [{ n: 1 }, { n: 2 }, { n: 4 }], damaged: [] });
});

test("reading a missing log, or appending a bad record, creates nothing", async () => {
  const dir = tmpWorkspace();
  const log = new JsonlLog<object>(join(dir, "log"), HEADER);
  expect([await log.read(), await log.readHeader(), await log.findLast(() => true)]).toEqual([
    null,
    null,
    null,
  ]);
  await expect(log.append([{}, []])).rejects.toThrow("records[1]");
  await expect(log.append([HEADER])).rejects.toThrow("records[0]");
  expect(readdirSync(dir)).toEqual([]);
});

test("records of any size are found from either end", async () => {
  const log = newLog();
  const records = [0, 16_360, 3, 70_000, 16_384, 1, 400_000, 2].map((size, n) => ({
    n,
    text: "日\t\n".repeat(size),
  }));
  await log.create(records);
  expect(statSync(log.path).mode & 0o777).toBe(0o600);
  expect((await log.read())?.records).toEqual(records);
  for (const record of records)
    expect((await log.findLast(({ n }) => n === record.n))?.record).toEqual(record);
  expect(await log.findLast(({ n }) => n === 7)).toMatchObject({ bytesAfter: 0 });
  expect(await log.findLast(({ n }) => n === undefined)).toBeNull();
  await expect(log.create([])).rejects.toMatchObject({ code: "EEXIST" });
});

test("a follower gets each record once, however the bytes arrive", async () => {
  const log = newLog();
  await log.append([]);
  const seen: unknown[] = [];
  let from = 0;
  for (const byte of Buffer.from('\t{"n":"é"}\n\t{"torn\t\n\t{"n":2}\n{"n":3}\n')) {
    appendFileSync(log.path, Uint8Array.of(byte));
    const contents = await log.read({ from });
    expect(contents?.damaged).toEqual([]);
    seen.push(...(contents?.records ?? []));
    from = contents?.end ?? 0;
  }
  expect(seen).toEqual([{ n: "é" }, { n: 2 }, { n: 3 }]);
});

test("damaged lines are reported, and the rest loads", async () => {
  const log = newLog();
  writeFileSync(log.path, `${JSON.stringify(HEADER)}\n{"n":1}\n{"n":\n\n42\n{"n":2}\n`);
  expect(await log.read()).toMatchObject({
    records: [{ n: 1 }, { n: 2 }],
    damaged: [
      { line: 3, recordsBefore: 1 },
      { line: 5, recordsBefore: 1 },
    ],
  });
});

test.each([
  ["a newer version", '{"format":"notes","version":2}\n{"n":', "LOG_TOO_NEW"],
  ["another format", '{"format":"other","version":1}\n', "LOG_FOREIGN"],
  ["other JSON", '{\n  "name": "mine"\n}', "LOG_FOREIGN"],
  ["plain text", "my notes", "LOG_FOREIGN"],
])("%s is refused and left untouched", async (_name, content, code) => {
  const log = newLog();
  writeFileSync(log.path, content);
  await expect(log.read()).rejects.toMatchObject({ code });
  await expect(log.append([{}])).rejects.toMatchObject({ code, message: expect.stringContaining(log.path) });
  expect(readFileSync(log.path, "utf8")).toBe(content);
});
