import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { tmpRepo, tmpWorkspace, writeFiles } from "@handrail/testkit";
import { afterEach, expect, test, vi } from "vitest";
import {
  configFolders,
  findCheckout,
  pathKey,
  pathWithin,
  realPath,
  spell,
  stateFolder,
} from "../src/index.js";

afterEach(() => vi.unstubAllEnvs());

test.each([
  ["/a/b", "."],
  ["/a/b/c/d", "c/d"],
  ["/a/b/..c", "..c"],
  ["/a/bc", undefined],
  ["/a", undefined],
])("the way from /a/b to %s is %s", (path, way) => {
  expect(pathWithin("/a/b", path)).toBe(way);
});

test("a missing file's real path is where a write would land", async () => {
  const dir = tmpWorkspace();
  mkdirSync(join(dir, "deep/real"), { recursive: true });
  symlinkSync("deep/real", join(dir, "folder"));
  symlinkSync("folder/../new.txt", join(dir, "dangling"));
  symlinkSync("loop", join(dir, "loop"));

  expect(await realPath(join(dir, "folder/a/b"))).toBe(join(dir, "deep/real/a/b"));
  expect(await realPath(join(dir, "dangling"))).toBe(join(dir, "deep/new.txt"));
  await expect(realPath(join(dir, "loop"))).rejects.toMatchObject({ code: "ELOOP" });
});

test("a checkout is found from a missing folder, and a linked worktree knows its repository", async () => {
  const repo = tmpRepo({ "a.txt": "a\n" });
  const linked = join(tmpWorkspace(), "linked");
  repo.git("worktree", "add", "-q", linked);
  const commonDir = repo.path(".git");

  expect(await findCheckout(repo.path("not/yet"))).toEqual({ root: repo.dir, gitDir: commonDir, commonDir });
  expect(await findCheckout(linked)).toEqual({
    root: linked,
    gitDir: join(commonDir, "worktrees/linked"),
    commonDir,
  });
  expect(await findCheckout(repo.path(".git/objects"))).toBeUndefined();
});

test("as git does, the search passes an empty .git folder, and stops at a broken .git file or a ceiling", async () => {
  const repo = tmpRepo({ "a.txt": "a\n" });
  mkdirSync(repo.path("empty/.git"), { recursive: true });
  repo.write({ "broken/.git": "gitdir: nowhere\n" });

  expect((await findCheckout(repo.path("empty")))?.root).toBe(repo.dir);
  expect(await findCheckout(repo.path("broken"))).toBeUndefined();
  vi.stubEnv("GIT_CEILING_DIRECTORIES", repo.dir);
  expect(await findCheckout(repo.path("empty"))).toBeUndefined();
});

test("a path takes the stored case and git's Unicode form, only where the checkout ignores the difference", async () => {
  const dir = tmpWorkspace();
  writeFiles(dir, { "Src/cafe\u0301/Readme.md": "" });
  const [mac, linux] = [true, false].map((on) => ({ ignoresCase: on, composes: on }));

  expect(await spell(mac, dir, "src/CAF\u00c9/README.md")).toBe("Src/caf\u00e9/Readme.md");
  expect(await spell(mac, dir, "src/New/e\u0301")).toBe("Src/New/\u00e9");
  expect(await spell(linux, dir, "src/cafe\u0301")).toBe("src/cafe\u0301");
  expect(pathKey(mac, "E\u0301")).toBe(pathKey(mac, "\u00e9"));
  expect(pathKey(linux, "A")).not.toBe(pathKey(linux, "a"));
});

test("the XDG variables count if they are absolute, and settings are still found in ~/.config", () => {
  const { HOME } = process.env;
  vi.stubEnv("XDG_CONFIG_HOME", "/settings");
  vi.stubEnv("XDG_STATE_HOME", "relative");

  expect(configFolders()).toEqual(["/settings/handrail", `${HOME}/.config/handrail`]);
  expect(stateFolder("cli")).toBe(`${HOME}/.local/state/handrail/cli`);
});
