import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { tmpRepo, tmpWorkspace, writeFiles } from "@handrail/testkit";
import { expect, onTestFinished, test, vi } from "vitest";
import { findSourceCheckout } from "../src/index.js";

const find = (path: string): Promise<string | null> => findSourceCheckout(pathToFileURL(path).href);
const MONOREPO = { "package.json": "{}", ".gitignore": "dist\n", "apps/agent/package.json": "{}" };

test("built code in a source checkout is found, also through a linked install", async () => {
  const repo = tmpRepo(MONOREPO);
  repo.write({ "apps/agent/dist/index.js": "" });
  const user = tmpRepo({ "package.json": "{}", "node_modules/.keep": "" });
  symlinkSync(repo.path("apps/agent"), user.path("node_modules/agent"));
  expect(await find(repo.path("apps/agent/dist/index.js"))).toBe(repo.dir);
  expect(await find(user.path("node_modules/agent/dist/index.js"))).toBe(repo.dir);
});

test("a linked worktree is its own checkout", async () => {
  const repo = tmpRepo(MONOREPO);
  repo.git("worktree", "add", "-q", "task");
  expect(await find(repo.path("task/apps/agent/index.js"))).toBe(repo.path("task"));
});

test("a compressed index does not hide a source checkout", async () => {
  const repo = tmpRepo({ ...MONOREPO, "apps/agent/a.md": "", "apps/agent/src/index.ts": "" });
  repo.git("update-index", "--index-version", "4");
  expect(await find(repo.path("apps/agent/src/index.ts"))).toBe(repo.dir);
});

test("an install in the user's repository is not one, even if it is committed", async () => {
  const repo = tmpRepo({
    "package.json": "{}",
    "node_modules/agent/package.json": "{}",
    "node_modules/agent/index.js": "",
  });
  repo.write({ "tools/agent/package.json": "{}", "tools/agent/dist/index.js": "" });
  expect(await find(repo.path("node_modules/agent/index.js"))).toBeNull();
  expect(await find(repo.path("tools/agent/dist/index.js"))).toBeNull();
});

test("an install below a version-controlled home is not one", async () => {
  const home = tmpRepo({
    "package.json": "{}",
    ".local/agent/package.json": "{}",
    ".local/agent/index.js": "",
  });
  vi.stubEnv("HOME", home.dir);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await find(home.path(".local/agent/index.js"))).toBeNull();
});

test("code outside any repository, or not from a file, has none", async () => {
  const dir = tmpWorkspace();
  writeFiles(dir, { "package.json": "{}", "index.js": "" });
  expect(await find(join(dir, "index.js"))).toBeNull();
  expect(await findSourceCheckout("data:text/javascript,")).toBeNull();
  await expect(findSourceCheckout("index.js")).rejects.toThrow(/^moduleUrl must be/);
});
