import assert from "node:assert/strict";
import { runShell } from "@handrail/process-tree";
import { checkout, HANDRAIL, node, type Scenarios } from "./scene.js";

const WRITE = ["--", "node", "-e", "fs.writeFileSync('b.txt', 'agent')"];

/** Runs the `handrail` command, asserts that it succeeds, and returns what it printed. */
export function handrail(cwd: string, ...args: string[]): Promise<string> {
  return node([HANDRAIL, ...args], { cwd });
}

/** For every system: the `handrail` command. */
export const commandLine: Scenarios = {
  async "check blocks at the root and in a subfolder"() {
    const repo = checkout();
    for (const cwd of [repo.dir, repo.path("src")])
      assert.match(await node([HANDRAIL, "check", "git reset --hard"], { cwd, exitCode: 1 }), /blocked/);
  },
  async "exec, diff, undo, redo and commit"() {
    const repo = checkout();
    repo.write({ "README.md": "hi\nmine\n" });
    await handrail(repo.dir, "exec", ...WRITE);
    assert.match(await handrail(repo.dir, "diff"), /\+agent/);
    await handrail(repo.dir, "undo", "--yes");
    assert.equal(repo.exists("b.txt"), false);
    await handrail(repo.dir, "redo");
    await handrail(repo.dir, "commit", "--yes", "-m", "x");
    assert.deepEqual([repo.git("show", "HEAD:b.txt"), repo.status()], ["agent", [" M README.md"]]);
  },
  async "bg, logs and apply"() {
    const repo = checkout();
    await handrail(repo.dir, "bg", ...WRITE);
    const [, id = ""] = /"runId": ?"(.*?)"/.exec(await handrail(repo.dir, "runs", "--json")) ?? [];
    await handrail(repo.dir, "logs", "--follow", id);
    await handrail(repo.dir, "apply", id);
    assert.equal(repo.read("b.txt"), "agent");
  },
  async repair() {
    const repo = checkout();
    await handrail(repo.dir, "repair", "--gate", `node -p "fs.statSync('b.txt').size"`, ...WRITE);
    assert.equal(repo.read("b.txt"), "agent");
  },
  async "an installed hook starts in the system's shell, refuses and records"() {
    const repo = checkout();
    const [cwd, settings] = [repo.dir, ".claude/settings.local.json"];
    await handrail(cwd, "install", "claude", "--protect", cwd);
    const { command } = JSON.parse(repo.read(settings)).hooks.PreToolUse[0].hooks[0];
    const hook = async (hook_event_name: string, tool_name: string, tool_input: object): Promise<string> => {
      const input = JSON.stringify({ session_id: "s", cwd, hook_event_name, tool_name, tool_input });
      const { stdout, stderr } = await runShell(command, { cwd, input });
      return stdout + stderr;
    };
    assert.match(await hook("PreToolUse", "Bash", { command: "git reset --hard" }), /"deny"/);
    assert.equal(await hook("PreToolUse", "Write", { file_path: repo.path("b.txt") }), "");
    repo.write({ "b.txt": "agent\n" });
    assert.equal(await hook("PostToolUse", "Write", { file_path: repo.path("b.txt") }), "");
    assert.match(await handrail(cwd, "diff"), /\+agent/);
    await handrail(cwd, "uninstall", "claude");
    assert.equal(repo.exists(settings), false);
  },
};
