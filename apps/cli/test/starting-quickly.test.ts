import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { runProgram, tmpRepo, tmpWorkspace } from "@handrail/testkit";
import { expect, test } from "vitest";
import { codeCachePath, compile, PARTS } from "../src/start/code-cache.js";
import { BIN, onTerminal } from "./handrail.js";
import { payloads } from "./hosts.js";

const APP = dirname(dirname(BIN));

test.each(["quick", ...PARTS])("V8 accepts the bytecode that the build made for %s", (name) => {
  const bundle = join(APP, `dist/${name}.cjs`);
  const source = readFileSync(bundle, "utf8");

  const script = compile(bundle, source, readFileSync(codeCachePath(bundle, source)));

  expect(script.cachedDataRejected).toBe(false);
});

test.each(["bin/handrail.js", "dist/index.js"])(
  "%s works with no bytecode, as on another Node",
  async (entry) => {
    const copy = tmpWorkspace();
    for (const part of ["bin", "dist", "package.json"]) {
      const filter = (path: string) => !basename(path).includes(".cjs-");
      cpSync(join(APP, part), join(copy, part), { recursive: true, filter });
    }

    const args = [join(copy, entry), "check", "--json", "git stash"];

    expect(await runProgram(process.execPath, args, { cwd: tmpRepo({ a: "" }).dir })).toMatchObject({
      exitCode: 1,
      stdout: expect.stringContaining('"blocked":true'),
    });
  },
);

test("a large payload on a pipe that is non-blocking is read whole", async () => {
  const { dir } = tmpRepo({ a: "" });
  const input = JSON.stringify({
    padding: "é".repeat(2_000_000),
    ...payloads("gemini", dir).shell("git stash").before,
  });
  // Node makes a pipe non-blocking when it opens a stream on it.
  const preload = join(tmpWorkspace(), "open.cjs");
  writeFileSync(preload, "process.stdin;");
  const args = ["-r", preload, BIN, "hook", "gemini", "--protect", dir];

  expect((await runProgram(process.execPath, args, { input })).stdout).toContain('"deny"');
});

test("endless input is refused, and blocks nothing", async () => {
  expect(
    await runProgram("sh", ["-c", 'yes | "$@"', "sh", process.execPath, BIN, "hook", "claude"]),
  ).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("64 MiB"),
  });
});

test("a person who types the hook command is not left waiting", async () => {
  expect(await onTerminal(tmpWorkspace(), ["hook", "claude"]).finished).toMatchObject({
    exitCode: 2,
    stdout: expect.stringContaining("handrail install"),
  });
});
