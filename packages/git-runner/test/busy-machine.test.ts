import { runProgram, tmpRepo } from "@handrail/testkit";
import { expect, test } from "vitest";

const COUNT_SCANS = `
  import fs from "node:fs";
  import { syncBuiltinESMExports } from "node:module";
  let scans = 0;
  const { readdir } = fs.promises;
  fs.promises.readdir = (path, ...rest) => {
    if (path === "/proc") scans++;
    return readdir(path, ...rest);
  };
  syncBuiltinESMExports();
  const { SpawnGitRunner } = await import(${JSON.stringify(new URL("../dist/index.js", import.meta.url))});
  const git = new SpawnGitRunner(".");
  await git.status();
  await git.run(["-c", "alias.forks=!ls | cat", "forks"]);
  const afterExits = scans;
  const stopped = await git
    .run(["-c", "alias.floods=!yes", "floods"], { maxOutputBytes: 10 })
    .catch(({ code }) => code);
  console.log(JSON.stringify({ afterExits, stopped, scannedThen: scans > 0 }));`;

test("the machine's processes are listed only when git has to be stopped", async () => {
  const cwd = tmpRepo({ a: "1" }).dir;
  const { stdout } = await runProgram(process.execPath, ["--input-type=module", "-e", COUNT_SCANS], { cwd });
  expect(JSON.parse(stdout)).toEqual({ afterExits: 0, stopped: "OUTPUT_TOO_LARGE", scannedThen: true });
});
