import { chmodSync, readFileSync, rmSync, statSync, utimesSync } from "node:fs";
import { gitShim, tmpRepo } from "@handrail/testkit";
import { expect, test } from "vitest";
import { SpawnGitRunner } from "../src/index.js";

test("one call tells modes, blob ids and HEAD, whatever the user's settings hide", async () => {
  const repo = tmpRepo({ both: "1", gone: "1", moved: "m", script: "1" });
  repo.sh("git config status.showUntrackedFiles no; git config status.showStash true");
  repo.sh("echo x > gone; git stash -q; printf 2 > both; git add both; printf 3 > both; git mv moved there");
  rmSync(repo.path("gone"));
  chmodSync(repo.path("script"), 0o755);
  repo.write({ "new/deep/file": "" });
  const id = (name: string) => repo.git("rev-parse", name).trim();
  const shim = gitShim();

  const report = await new SpawnGitRunner(repo.dir, {
    env: { ...process.env, PATH: shim.PATH },
  }).statusReport();

  expect(report).toMatchObject({
    head: repo.head(),
    branch: "main",
    entries: [
      { path: "both", staged: "M", unstaged: "M", head: { id: id("HEAD:both") }, index: { id: id(":both") } },
      { path: "gone", staged: ".", unstaged: "D", worktreeMode: null },
      { path: "moved", staged: "D", index: null },
      { path: "script", index: { mode: "100644" }, worktreeMode: "100755", submodule: null },
      { path: "there", staged: "A", head: null },
      { path: "new/deep/file", kind: "untracked" },
    ],
  });
  expect(shim.calls()).toEqual([expect.stringMatching(/^--no-optional-locks status /)]);
});

test("a conflicted file is unmerged, with our side as its head", async () => {
  const repo = tmpRepo({ "a b": "base\n" });
  repo.sh("git switch -qc other; echo theirs > 'a b'; git commit -qam theirs; git switch -q main");
  repo.commit("ours", { "a b": "ours\n" });
  repo.sh("git merge other || true");

  expect(await new SpawnGitRunner(repo.dir).status()).toMatchObject([
    { path: "a b", kind: "unmerged", index: null, head: { id: repo.git("rev-parse", "HEAD:a b").trim() } },
  ]);
});

test("status can be narrowed, to nothing too, and can include ignored files", async () => {
  const repo = tmpRepo({ ".gitignore": ".env\nbuild/\n" });
  repo.write({ ".env": "", "build/out": "", "src/a": "", "src2/a": "" });
  const git = new SpawnGitRunner(repo.dir);
  const paths = async (options: object) => (await git.status(options)).map(({ path }) => path);

  expect(await paths({ paths: ["./src/", "missing"] })).toEqual(["src/a"]);
  expect(await paths({ paths: ["."] })).toEqual(["src/a", "src2/a"]);
  expect(await paths({ paths: [] })).toEqual([]);
  expect(await git.statusReport({ paths: [] })).toMatchObject({ head: repo.head(), entries: [] });
  expect(await paths({ ignored: true })).toEqual(["src/a", "src2/a", ".env", "build/"]);
  expect(await paths({ ignored: true, paths: [".env", "build/out"] })).toEqual([".env", "build/"]);
});

test("more paths than a command line holds are still exact", async () => {
  const repo = tmpRepo({ a: "" });
  const paths = Array.from({ length: 20_000 }, (_, n) => `dir/${n % 7}/${"long".repeat(40)}-${n}`);
  repo.write({ [paths[5] ?? ""]: "", "dir/5/not-asked-for": "" });

  expect(await new SpawnGitRunner(repo.dir).status({ paths })).toMatchObject([{ path: paths[5] }]);
});

test.each([
  [["status", "--short"], " M edited\n"],
  [["diff", "--name-only"], "edited\n"],
  [["-c", "color.ui=false", "-C", ".", "diff", "--name-only", "HEAD"], "edited\n"],
  [["describe", "--all", "--dirty"], "heads/main-dirty\n"],
])("git %j answers truly and leaves the index alone", async (args, answer) => {
  const repo = tmpRepo({ edited: "1", touched: "1" });
  repo.write({ edited: "22" });
  utimesSync(repo.path("touched"), 1000, 1000);
  const index = () => [readFileSync(repo.path(".git/index")), statSync(repo.path(".git/index")).ino];
  const before = index();

  expect((await new SpawnGitRunner(repo.dir).run(args)).stdout).toBe(answer);

  expect(index()).toEqual(before);
  repo.git(...args);
  expect(index(), "plain git rewrites it").not.toEqual(before);
});

test("diff sees a same-size edit made in the second that the index was written", async () => {
  const repo = tmpRepo({ a: "1" });
  repo.git("config", "core.trustctime", "false");
  utimesSync(repo.path("a"), 1000, 1000);
  repo.git("add", "a");
  repo.write({ a: "2" });
  for (const path of ["a", ".git/index"]) utimesSync(repo.path(path), 1000, 1000);

  expect((await new SpawnGitRunner(repo.dir).run(["diff", "--name-only"])).stdout).toBe("a\n");
});

test("bytes go in and come out unchanged", async () => {
  const git = new SpawnGitRunner(tmpRepo().dir);
  const input = Buffer.from(Array.from({ length: 3_000_000 }, (_, n) => n % 251));

  const id = (await git.run(["hash-object", "-w", "--stdin"], { input })).stdout.trim();

  expect((await git.run(["cat-file", "blob", id], { encoding: "buffer" })).stdout.equals(input)).toBe(true);
});
