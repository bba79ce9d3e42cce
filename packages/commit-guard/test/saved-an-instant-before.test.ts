import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { tmpWorkspace } from "@handrail/testkit";
import { expect, test } from "vitest";
import { nextFileTime } from "../src/observe/clock.js";

// A moved or un-ignored file is known to be the person's by being older than the step.
test("a file saved an instant before a step is older than the step, and one saved in it is not", async () => {
  const dir = tmpWorkspace();
  const save = (name: string) => {
    writeFileSync(join(dir, name), "");
    return Math.floor(statSync(join(dir, name)).ctimeMs);
  };
  for (let round = 0; round < 30; round++) {
    const before = save(`before-${round}`);
    const step = await nextFileTime(dir);

    expect(before).toBeLessThan(step);
    expect(save(`during-${round}`)).toBeGreaterThanOrEqual(step);
  }
});
