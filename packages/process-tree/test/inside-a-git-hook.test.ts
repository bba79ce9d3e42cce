import { readFileSync } from "node:fs";
import { join } from "node:path";
import { tmpRepo, tmpWorkspace, waitFor } from "@handrail/testkit";
import { afterEach, expect, test, vi } from "vitest";
import { commandEnv, runBare, runProcess, runShell, startDetached } from "../src/index.js";

afterEach(() => vi.unstubAllEnvs());

test.each([
  ["runProcess", (cwd: string) => runProcess("git", ["init"], { cwd })],
  ["runBare", (cwd: string) => runBare("git", ["init"], { cwd })],
  ["runShell", (cwd: string) => runShell("git init", { cwd })],
  ["startDetached", (cwd: string) => startDetached("git", ["init"], { cwd })],
])("`git init` under %s leaves the hook's repository alone", async (_name, init) => {
  const [hooked, cwd] = [tmpRepo(), tmpWorkspace()];
  const config = hooked.read(".git/config");
  vi.stubEnv("GIT_DIR", hooked.path(".git"));
  await init(cwd);

  const readConfig = async () => readFileSync(join(cwd, ".git/config"), "utf8");
  await waitFor("the new repository", () => readConfig().catch(() => ""));
  expect(hooked.read(".git/config")).toBe(config);
});

test("a variable that the caller sets arrives, and the user's own git settings stay", async () => {
  vi.stubEnv("GIT_INDEX_FILE", "the hook's");
  vi.stubEnv("GIT_SSH_COMMAND", "mine");
  const env = { ...commandEnv(), GIT_DIR: "meant" };
  const { stdout } = await runShell('echo "$GIT_DIR,$GIT_INDEX_FILE,$GIT_SSH_COMMAND"', { env });
  expect(stdout).toBe("meant,,mine\n");
});

test("every variable that git calls local to a repository is left out, but the user's list of settings", () => {
  const names = tmpRepo().git("rev-parse", "--local-env-vars").trim().split("\n");
  const kept = commandEnv(Object.fromEntries(names.map((name) => [name, "1"])));
  expect(Object.keys(kept)).toEqual(["GIT_CONFIG_COUNT"]);
});
