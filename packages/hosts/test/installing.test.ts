import { readdirSync } from "node:fs";
import { Repo, tmpRepo, tmpWorkspace } from "@handrail/testkit";
import { expect, onTestFinished, test, vi } from "vitest";
import { hostNamed } from "../src/hosts/hosts.js";
import { HOST_NAMES, installHooks, uninstallHooks } from "../src/index.js";
import { hookCommand, isHookCommand } from "../src/install/hook-command.js";

const script = "/opt/handrail/bin/handrail.js";

test.each(HOST_NAMES)(
  "%s: the hooks guard by default, stay out of git status, and leave no trace",
  async (host) => {
    const repo = tmpRepo({ "odd [1]/a": "" });
    repo.write({ ".git/info/exclude": "mine\n" });
    const cwd = repo.path("odd [1]");

    const { file } = await installHooks(host, { cwd, script });

    expect(new Repo("/").read(file)).toContain(`hook ${host} --guard`);
    expect(repo.status()).toEqual([]);
    expect(await installHooks(host, { cwd, script })).toMatchObject({ status: "unchanged" });
    expect(await installHooks(host, { cwd, script, recordOnly: true })).toMatchObject({
      status: "installed",
    });
    expect(new Repo("/").read(file)).not.toContain("--guard");

    expect(await uninstallHooks(host, { cwd })).toMatchObject({ status: "removed", files: [file] });
    expect([readdirSync(cwd), readdirSync(repo.dir)]).toEqual([["a"], [".git", "odd [1]"]]);
    expect([repo.read(".git/info/exclude"), new Repo("/").exists(file)]).toEqual(["mine\n", false]);
  },
);

test.each(["qwen", "pi"] as const)("%s: each project's hooks come and go by themselves", async (host) => {
  const [one, two] = [tmpWorkspace("it's"), tmpWorkspace()];
  await installHooks(host, { cwd: one, script });
  const { file } = await installHooks(host, { cwd: two, script });

  expect(await uninstallHooks(host, { global: true })).toMatchObject({ status: "unchanged" });
  expect(await uninstallHooks(host, { cwd: one })).toMatchObject({ status: "removed" });

  expect(new Repo("/").read(file)).toContain(`--within ${two}`);
  expect(await uninstallHooks(host, { cwd: one })).toMatchObject({ status: "unchanged" });
});

test("Claude Code's hooks move out of the shared file", async () => {
  const repo = tmpRepo({ ".claude/settings.json": '{ "model": "x" }\n' });
  const shared = await installHooks("claude", { cwd: repo.dir, file: ".claude/settings.json", script });
  expect(shared).toMatchObject({ warnings: [expect.stringContaining("is in git")] });

  expect(await installHooks("claude", { cwd: repo.dir, script })).toMatchObject({ warnings: [] });

  expect(repo.status()).toEqual([]);
  expect(repo.read(".claude/settings.local.json")).toContain("hook claude");
});

test("somebody else's module under our name is left alone", async () => {
  const project = new Repo(tmpWorkspace());
  project.write({ ".opencode/plugins/handrail.js": "// Mine" });

  await expect(installHooks("opencode", { cwd: project.dir, script })).rejects.toMatchObject({
    code: "SETTINGS_UNREADABLE",
  });
  expect(await uninstallHooks("opencode", { cwd: project.dir })).toMatchObject({ status: "unchanged" });
  expect(project.read(".opencode/plugins/handrail.js")).toBe("// Mine");
});

test("on Windows the command starts with a bare word, which PowerShell, cmd and bash all run", async () => {
  const platform = vi.spyOn(process, "platform", "get").mockReturnValue("win32");
  onTestFinished(() => platform.mockRestore());

  const command = await hookCommand(
    hostNamed("gemini"),
    "C:\\Program Files\\handrail.js",
    ["--protect", "C:\\my app"],
    {},
  );

  expect(command).toBe('node.exe "C:/Program Files/handrail.js" hook gemini --protect "C:/my app"');
  expect(isHookCommand(command)).toBe(true);
});

test("an install in the home folder leaves the hooks for every project", async () => {
  const home = new Repo(tmpWorkspace());
  const options = { cwd: home.dir, script, env: { CLAUDE_CONFIG_DIR: home.path(".claude") } };

  await installHooks("claude", { ...options, global: true });
  await installHooks("claude", options);

  expect(home.read(".claude/settings.json")).toContain("hook claude");
});
