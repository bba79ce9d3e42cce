import assert from "node:assert/strict";
import { join } from "node:path";
import { type Repo, startModelServer, tmpWorkspace, writeFiles } from "@handrail/testkit";
import { AGENT, checkout, node, type Scenarios } from "./scene.js";

/** Under Wine 8 even a bare `fetch` fails, with "connect UNKNOWN", if it sets TCP keep-alive. */
function flagsForWine(): string[] {
  if (!process.env.PLATFORM_WINE) return [];
  const dir = tmpWorkspace();
  writeFiles(dir, {
    "wine.cjs": 'require("net").Socket.prototype.setKeepAlive = function () { return this; };',
  });
  return ["--require", join(dir, "wine.cjs")];
}

/** Has the real agent run one shell command, and returns what it told the model of it. */
async function runInAgent(repo: Repo, command: string, ...flags: string[]): Promise<string> {
  const model = await startModelServer([
    { calls: [{ name: "run_shell", input: { command } }] },
    { text: "Done." },
  ]);
  const env = { ...process.env, ...model.env("compatible") };
  await node([...flagsForWine(), AGENT, "-p", "Go", "--yes", "--gitignore", "self", ...flags], {
    cwd: repo.dir,
    env,
  });
  return model.requests.at(-1)?.results[0] ?? "";
}

async function assertPrints(command: string, expected: string): Promise<void> {
  const told = await runInAgent(checkout(), command);
  assert.equal(told.split("\n")[0], expected, told);
}

/** For every system: minimal-agent and its shell. */
export const agent: Scenarios = {
  "quotes reach the shell": () => assertPrints(`printf %s "a \\"b\\" 'c'"`, `a "b" 'c'`),
  "two backslashes reach the shell": () => assertPrints("printf %s 'a\\\\b'", "a\\\\b"),
  "10,000 characters reach the shell": () =>
    assertPrints(`x='${"a".repeat(10_000)}'; printf %s \${#x}`, "10000"),
  async "git commit -am leaves the person's work out"() {
    const repo = checkout();
    repo.write({ "README.md": "hi\nmine\n" });
    assert.match(await runInAgent(repo, "git commit -am x"), /git_commit/);
    assert.equal(repo.git("show", "HEAD:README.md"), "hi\n");
  },
  async "--protect stops git -C src reset --hard"() {
    const repo = checkout();
    repo.write({ "README.md": "hi\nmine\n" });
    assert.match(await runInAgent(repo, "git -C src reset --hard", "--protect", repo.dir), /Blocked/);
    assert.equal(repo.read("README.md"), "hi\nmine\n");
  },
  async "the demo's tests pass"() {
    assert.match(await node([AGENT, "--demo"]), /run_tests .* exit code 0/);
  },
};
