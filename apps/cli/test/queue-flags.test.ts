import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";
import { tmpWorkspace } from "@handrail/testkit";
import { expect, test } from "vitest";
import { handrail } from "./handrail.js";

const QUEUE = ["--queue", "redis://:s3cret@queue.invalid"];

test.each([
  [["bg", ...QUEUE, "--", "true"], "--queue needs --remote"],
  [["bg", "--send-uncommitted", "--", "true"], "--send-uncommitted needs --queue"],
  [["bg", ...QUEUE, "--remote", "origin", "--isolation", "none", "--", "true"], "cannot work in this folder"],
  [["worker", "--queue", "s3cret@queue.invalid"], "must be a URL"],
])("%j is a usage error", async (args, message) => {
  const { exitCode, stderr } = await handrail(tmpWorkspace(), args);

  expect([exitCode, stderr]).toEqual([2, expect.stringContaining(message)]);
  expect(stderr).not.toContain("s3cret");
});

test("a command without a queue loads neither BullMQ nor ioredis", async () => {
  const coverage = tmpWorkspace("coverage");
  await handrail(tmpWorkspace(), ["runs"], { env: { NODE_V8_COVERAGE: coverage } });
  const loaded = readdirSync(coverage)
    .map((name) => readFileSync(`${coverage}/${name}`, "utf8"))
    .join();
  const dist = fileURLToPath(new URL("../dist/", import.meta.url));
  const heavy = readdirSync(dist).filter((name) =>
    /node_modules\/(bullmq|ioredis)\//.test(readFileSync(dist + name, "latin1")),
  );

  expect(loaded).toContain(pathToFileURL(`${dist}index.js`).href);
  expect(heavy).toHaveLength(1);
  expect(loaded).not.toContain(heavy[0]);
});
