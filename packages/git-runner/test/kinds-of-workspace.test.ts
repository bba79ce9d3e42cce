import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { gitShim, Repo, tmpRepo, tmpWorkspace, writeFiles } from "@handrail/testkit";
import { expect, test } from "vitest";
import { isGitRepo, SpawnGitRunner } from "../src/index.js";

test.each(["app", "[ab]", ":app", "new\nline"])("the subdirectory %j sees only itself", async (name) => {
  const repo = tmpRepo({ [`${name}/tracked`]: "1", "a/tracked": "1" });
  repo.write({ [`${name}/tracked`]: "2", [`${name}/new`]: "", "a/tracked": "2", "a/new": "" });
  const git = new SpawnGitRunner(repo.path(name));

  expect(await git.repo()).toEqual({
    root: repo.dir,
    gitDir: repo.path(".git"),
    commonDir: repo.path(".git"),
    prefix: `${name}/`,
  });
  expect((await git.status()).map(({ path }) => path)).toEqual([`${name}/tracked`, `${name}/new`]);
});

test("git itself is given the bound, so it never walks the rest of a large repository", async () => {
  const shim = gitShim();
  const repo = tmpRepo({ "app/a": "" });

  await new SpawnGitRunner(repo.path("app")).status({ env: { PATH: shim.PATH } });

  expect(shim.calls()).toEqual([expect.stringMatching(/ -- :\(literal\)\.$/)]);
});

test("a folder reached through a symlink", async () => {
  const repo = tmpRepo({ "a/b/c": "" });
  const link = join(tmpWorkspace(), "link");
  symlinkSync(repo.path("a/b"), link);

  expect(await new SpawnGitRunner(link).repo()).toMatchObject({
    commonDir: repo.path(".git"),
    prefix: "a/b/",
  });
});

test("a linked worktree on a detached HEAD", async () => {
  const repo = tmpRepo({ a: "1" });
  const linked = new Repo(join(tmpWorkspace(), "linked"));
  repo.git("worktree", "add", "-q", "--detach", linked.dir);
  linked.write({ a: "2" });
  const git = new SpawnGitRunner(linked.dir);

  expect(await git.repo()).toEqual({
    root: linked.dir,
    gitDir: repo.path(".git/worktrees/linked"),
    commonDir: repo.path(".git"),
    prefix: "",
  });
  expect(await git.statusReport()).toMatchObject({ branch: null, entries: [{ path: "a" }] });
  expect((await git.run(["diff", "--name-only"])).stdout).toBe("a\n");
});

test("a submodule, from inside and from outside", async () => {
  const repo = tmpRepo({ a: "" });
  repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", tmpRepo({ b: "1" }).dir, "lib");
  repo.commit("Add a submodule");
  repo.git("config", "submodule.lib.ignore", "all");
  repo.write({ "lib/b": "2" });
  const inside = new SpawnGitRunner(repo.path("lib"));

  expect(await inside.repo()).toMatchObject({
    root: repo.path("lib"),
    gitDir: repo.path(".git/modules/lib"),
  });
  expect(await inside.status()).toMatchObject([{ path: "b" }]);
  expect(await new SpawnGitRunner(repo.dir).status()).toMatchObject([
    { path: "lib", submodule: { commitChanged: false, modified: true, untracked: false } },
  ]);
});

test("a repository with no commit yet", async () => {
  const repo = tmpRepo();
  repo.write({ a: "" });
  const git = new SpawnGitRunner(repo.dir);

  expect(await isGitRepo(repo.dir)).toBe(true);
  expect(await git.statusReport()).toMatchObject({ head: null, branch: "main", entries: [{ path: "a" }] });
  expect((await git.run(["diff"])).stdout).toBe("");
});

test("a plain folder, a missing one, a bare repository and .git are no checkout", async () => {
  const bare = new Repo(tmpWorkspace());
  bare.git("init", "-q", "--bare");

  for (const dir of [tmpWorkspace(), join(tmpWorkspace(), "missing"), bare.dir, tmpRepo().path(".git")]) {
    expect(await isGitRepo(dir), dir).toBe(false);
  }
});

test("diff compares two files outside a repository", async () => {
  const dir = tmpWorkspace();
  writeFiles(dir, { a: "1\n", b: "2\n" });

  expect(await new SpawnGitRunner(dir).run(["diff", "a", "b"], { allowExitCodes: [1] })).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining("-1\n+2\n"),
  });
});
