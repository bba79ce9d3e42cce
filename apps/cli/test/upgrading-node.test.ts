import { cpSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Repo, runProgram, tmpWorkspace } from "@handrail/testkit";
import { expect, test } from "vitest";
import { BIN, dirtyRepo } from "./handrail.js";
import { payloads } from "./hosts.js";

/** Runs `install` as the Node in `folder` would, without the cost of copying the binary there. */
async function installWith(folder: string, script: string, repo: Repo, PATH: string): Promise<string> {
  const preload = join(tmpWorkspace(), "as.cjs");
  writeFileSync(preload, `process.execPath = ${JSON.stringify(join(folder, "node"))};`);
  await runProgram(process.execPath, ["-r", preload, script, "install", "claude"], {
    cwd: repo.dir,
    env: { PATH },
  });
  return JSON.parse(repo.read(".claude/settings.local.json")).hooks.PreToolUse[0].hooks[0].command;
}

function link(target: string, path: string): void {
  mkdirSync(dirname(path), { recursive: true });
  rmSync(path, { force: true });
  symlinkSync(target, path);
}

/** A folder with git alone, for a host whose PATH has no Node. */
function onlyGit(repo: Repo): string {
  const folder = tmpWorkspace();
  link(repo.sh("command -v git").trim(), join(folder, "git"));
  return folder;
}

async function expectGuarded(command: string, repo: Repo, PATH: string): Promise<void> {
  const input = JSON.stringify(payloads("claude", repo.dir).shell("git reset --hard").before);
  const result = await runProgram("/bin/sh", ["-c", command], { input, env: { PATH } });
  expect(result).toMatchObject({ stderr: "", stdout: expect.stringContaining('"deny"') });
}

test("after Homebrew has deleted the Node that installed it, a hook starts without Node on the host's PATH", async () => {
  const [repo, brew] = [dirtyRepo(), tmpWorkspace()];
  link(process.execPath, join(brew, "Cellar/20/node"));
  link(join(brew, "Cellar/20/node"), join(brew, "bin/node"));
  const command = await installWith(join(brew, "Cellar/20"), BIN, repo, join(brew, "bin"));

  rmSync(join(brew, "Cellar/20"), { recursive: true });
  link(process.execPath, join(brew, "bin/node"));

  await expectGuarded(command, repo, onlyGit(repo));
});

test("after nvm has deleted that Node and the Handrail in it, a hook finds the new ones", async () => {
  const [repo, nvm] = [dirtyRepo(), tmpWorkspace()];
  const old = join(nvm, "20");
  for (const part of ["bin", "dist", "package.json"])
    cpSync(join(BIN, "../..", part), join(old, "lib", part), { recursive: true });
  for (const [version, script] of [
    ["20", join(old, "lib/bin/handrail.js")],
    ["22", BIN],
  ] as const) {
    link(process.execPath, join(nvm, version, "node"));
    link(script, join(nvm, version, "handrail"));
  }
  const command = await installWith(old, join(old, "handrail"), repo, old);
  await expectGuarded(command, repo, onlyGit(repo));

  rmSync(old, { recursive: true });

  await expectGuarded(command, repo, `${join(nvm, "22")}:${onlyGit(repo)}`);
});
