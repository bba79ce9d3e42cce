import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { tmpWorkspace } from "@handrail/testkit";
import { expect, test } from "vitest";
import { readReceipt, relaunchRepair } from "../src/index.js";

// `handrail repair` of the first release wrote these. Only their folder's name was replaced.
const fixture = (name) => fileURLToPath(new URL(`fixtures/released/${name}.json`, import.meta.url));

test.each(["launched", "failed", "running"])(
  "a released receipt that says %s opens whole",
  async (status) => {
    const receipt = await readReceipt(fixture(status));
    expect(receipt).toEqual({ ...JSON.parse(readFileSync(fixture(status), "utf8")), status });
  },
);

test("a released receipt launches its command again", async () => {
  const cwd = tmpWorkspace();
  const result = await relaunchRepair(fixture("failed"), { cwd, receiptDir: join(cwd, "receipts") });
  expect(result).toMatchObject({ status: "failed", exitCode: 3 });
});
