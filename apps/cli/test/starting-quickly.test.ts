import { cpSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { runProgram, tmpRepo, tmpWorkspace } from "@handrail/testkit";
import { expect, test } from "vitest";
import { PARTS, QUICK_COMMANDS } from "../src/start/bundles.js";
import { codeCachePath, compile } from "../src/start/code-cache.js";
import { BIN, onTerminal } from "./handrail.js";
import { payloads } from "./hosts.js";

const APP = dirname(dirname(BIN));
const BUNDLES = [...QUICK_COMMANDS, ...PARTS].map((name) => `${name}.bundle`);

test.each(BUNDLES)("V8 accepts the bytecode that the build made for %s", (name) => {
  const bundle = join(APP, "dist", name);
  const source = readFileSync(bundle, "utf8");

  const script = compile(bundle, source, readFileSync(codeCachePath(bundle, source)));

  expect(script.cachedDataRejected).toBe(false);
});

const bytecodeIn = (copy: string, name = "checkout-guard") => {
  const bundle = join(copy, `dist/${name}.bundle`);
  return codeCachePath(bundle, readFileSync(bundle, "utf8"));
};

test.each<[string, (copy: string) => void, string[]]>([
  ["missing bytecode, as on another Node", (copy) => rmSync(bytecodeIn(copy)), ["bin/handrail.js"]],
  ["cut-off bytecode", (copy) => truncateSync(bytecodeIn(copy), 5000), ["bin/handrail.js"]],
  ["empty bytecode", (copy) => truncateSync(bytecodeIn(copy)), ["bin/handrail.js"]],
  [
    "another bundle's bytecode",
    (copy) => cpSync(bytecodeIn(copy, "hook"), bytecodeIn(copy)),
    ["bin/handrail.js"],
  ],
  ["other V8 flags", () => {}, ["--jitless", "bin/handrail.js"]],
  ["the entry that uses no bytecode", () => {}, ["dist/index.js"]],
])("check works with %s", async (_, damage, start) => {
  const copy = tmpWorkspace();
  for (const part of ["bin", "dist", "package.json"])
    cpSync(join(APP, part), join(copy, part), { recursive: true });
  damage(copy);

  const args = [...start, "check", "--json", "--cwd", tmpRepo({ a: "" }).dir, "git stash"];

  expect(await runProgram(process.execPath, args, { cwd: copy })).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('"blocked":true'),
  });
});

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

test.each(["launch.cjs", ...BUNDLES])("%s holds nothing that is slow to load", (name) => {
  const source = readFileSync(join(APP, "dist", name), "utf8");

  expect(source).not.toMatch(/require\("(execa|zod|commander|jsonc-parser|smol-toml)\b/);
  // A minified bundle does not name what it holds, so each of these is known by a text of its own.
  expect(source).not.toMatch(/ExecaError|ZodError|CommanderError|InvalidSymbol|Invalid TOML/);
});
