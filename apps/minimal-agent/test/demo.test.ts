import { readdirSync } from "node:fs";
import { tmpWorkspace, writeFiles } from "@handrail/testkit";
import { expect, test } from "vitest";
import { runAgent, startAgent } from "./app.js";

test("with no model and a silent stdin, it plays every scene, says how to set one, and leaves nothing", async () => {
  const [cwd, HOME, TMPDIR] = [tmpWorkspace(), tmpWorkspace(), tmpWorkspace()];
  writeFiles(HOME, { ".gitconfig": "[commit]\ngpgsign = true\n[gpg]\nprogram = false\n" });
  const { exitCode, stdout, stderr } = await startAgent([], { cwd, env: { HOME, TMPDIR } }).finished;
  expect({ exitCode, stderr }, stdout).toEqual({ exitCode: 0, stderr: "" });
  expect(stdout).toMatch(
    /scripted.*commit-guard.*checkout-guard.*session-store.*bg-isolation.*repair-launcher.*Set AI_MODEL/s,
  );
  expect([cwd, HOME, TMPDIR].flatMap((folder) => readdirSync(folder))).toEqual([".gitconfig"]);
});

test("a prompt on stdin with no model is an error, not a demo", async () => {
  expect(await runAgent([], { cwd: tmpWorkspace(), input: "Fix it" })).toMatchObject({
    exitCode: 2,
    stdout: "",
  });
});
