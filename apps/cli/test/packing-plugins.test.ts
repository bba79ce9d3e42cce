import { Repo, runProgram, tmpWorkspace } from "@handrail/testkit";
import { expect, test } from "vitest";
import { dirtyRepo, handrail } from "./handrail.js";
import { payloads } from "./hosts.js";

test("each packed plugin guards a checkout by itself, and can be packed again", async () => {
  const [packed, repo] = [new Repo(tmpWorkspace("it's packed")), dirtyRepo()];
  for (const _ of [1, 2]) expect(await handrail(packed.dir, ["plugins", "."])).toMatchObject({ exitCode: 0 });

  for (const [host, root, file] of [
    ["claude", "marketplace/handrail", "hooks.json"],
    ["codex", "marketplace/handrail", "codex.json"],
    ["gemini", "gemini", "hooks.json"],
  ] as const) {
    const { command } = JSON.parse(packed.read(`${root}/hooks/${file}`)).hooks.SessionStart[0].hooks[0];
    const input = JSON.stringify(payloads(host, repo.dir).shell("git reset --hard").before);
    const env = { CLAUDE_PLUGIN_ROOT: packed.path(root), extensionPath: packed.path(root) };
    expect((await runProgram("sh", ["-c", command], { input, env })).stdout).toContain('"deny"');
  }
  const onPath = packed.path("marketplace/handrail/bin/handrail");
  expect(await runProgram(onPath, ["status"], { cwd: repo.dir })).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining("notes.txt"),
  });
});

test("a folder that holds something else is left alone", async () => {
  const folder = new Repo(tmpWorkspace());
  folder.write({ "gemini/dist/mine.js": "mine" });

  expect(await handrail(folder.dir, ["plugins", "."])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("other files"),
  });
  expect([folder.read("gemini/dist/mine.js"), folder.exists("marketplace")]).toEqual(["mine", false]);
});
