import { runProgram, tmpWorkspace } from "@handrail/testkit";
import { expect, test } from "vitest";
import { DIST, startHolder, startScript } from "./script.js";

test("importing and locking patch nothing and add no listener", async () => {
  const code = `
    const fs = require("node:fs");
    const look = () => [process.emit, process.reallyExit, process.cwd, process.chdir, fs.close, fs.closeSync,
      process.eventNames().length, Reflect.ownKeys(globalThis).length];
    const before = look();
    require(require("node:url").fileURLToPath("${DIST}")).withLock("file", () => {
      console.log(look().every((value, index) => value === before[index]));
    });`;
  const { stdout } = await runProgram(process.execPath, ["-e", code], { cwd: tmpWorkspace() });
  expect(stdout).toBe("true\n");
});

test("a held lock does not keep the program running", async () => {
  const program = startScript(`await durable.acquireLock("file");`, tmpWorkspace());
  expect(await program.finished).toMatchObject({ exitCode: 0, stderr: "" });
});

test("a holder still ends on SIGTERM", async () => {
  const holder = await startHolder(tmpWorkspace());
  holder.child.kill("SIGTERM");
  expect(await holder.finished).toMatchObject({ signal: "SIGTERM" });
});
