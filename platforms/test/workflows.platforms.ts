import { join } from "node:path";
import { runProgram } from "@handrail/testkit";
import { expect, test } from "vitest";
import { condaProgram } from "../src/machines/install.js";
import { SET_UP_MS } from "../src/suite.js";

test("actionlint finds no fault in the GitHub workflows", { timeout: SET_UP_MS }, async () => {
  const actionlint = join(await condaProgram("actionlint", "1.7"), "actionlint");
  const { exitCode, stdout, stderr } = await runProgram(actionlint, [], { cwd: import.meta.dirname });
  expect([exitCode, stdout + stderr]).toEqual([0, ""]);
});
