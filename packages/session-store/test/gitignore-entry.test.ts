import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  utimesSync,
} from "node:fs";
import { join } from "node:path";
import { gitShim, type Repo, tmpRepo, tmpWorkspace, waitFor, writeFiles } from "@handrail/testkit";
import { expect, test } from "vitest";
import {
  ensureDirIgnoredByGit,
  ensureGitignoreEntry,
  findNearestGitignore,
  gitignoreEntryForDir,
} from "../src/index.js";
import { newStore, startScript } from "./setting.js";

function gitIgnores(repo: Repo, path: string): boolean {
  const quoted = `'./${path.replaceAll("'", "'\\''")}'`;
  return repo.sh(`git check-ignore -q ${quoted}; echo $?`) === "0\n";
}

test.each([
  ["state", "src/state"],
  ["#s", "s"],
  ["!s", "s"],
  ["[x]", "x"],
  ["s*", "src"],
  ["s?", "sx"],
  ["**", "src"],
  ["s ", "s"],
  [" s", "s"],
  ["a\\b", "ab"],
  ["a\\", "a"],
  ["...", "src"],
  ["..s", "s"],
  ["deep/状態 (1)+", "deep/other"],
])("the root %j is hidden by one entry, and %j is not", async (name, neighbour) => {
  const repo = tmpRepo();
  for (const id of ["a", "b"]) await newStore(repo.path(name)).store.append(id, [1]);
  expect(gitIgnores(repo, `${name}/sessions/a.jsonl`)).toBe(true);
  expect(gitIgnores(repo, `${neighbour}/file`)).toBe(false);
  expect(repo.read(".gitignore")).toBe(`${gitignoreEntryForDir(repo.path(name), repo.dir)}\n`);
  expect(repo.status()).toEqual(["?? .gitignore"]);
});

test.each([
  ["LF", "old\n", "/state/\n"],
  ["CRLF", "old\r\n", "/state/\r\n"],
  ["a BOM", "\xef\xbb\xbfold\n", "/state/\n"],
  ["Latin-1", "# caf\xe9\nold\n", "/state/\n"],
  ["no last newline", "old", "\n/state/\n"],
  ["CRLF and no last newline", "a\r\nold", "\r\n/state/\r\n"],
  ["a last CR", "a\r\nold\r", "\n/state/\r\n"],
  ["near misses", "old\n#state\nSTATE\n state\nsessions\n", "/state/\n"],
  ["a doubled CR", "old\r\nstate\r\r\n", "/state/\r\n"],
  ["a negation", "old\n/state/\n!state\n", "/state/\n"],
])("a file with %s keeps its bytes and mode", async (_name, before, added) => {
  const repo = tmpRepo();
  repo.write({ ".gitignore": Buffer.from(before, "latin1") });
  chmodSync(repo.path(".gitignore"), 0o664);
  expect(await ensureDirIgnoredByGit(repo.path("state"))).toEqual({
    status: "added",
    path: repo.path(".gitignore"),
  });
  expect(readFileSync(repo.path(".gitignore"), "latin1")).toBe(before + added);
  expect(statSync(repo.path(".gitignore")).mode & 0o777).toBe(0o664);
  expect([gitIgnores(repo, "state/x"), gitIgnores(repo, "old")]).toEqual([true, true]);
});

test.each(["state", "\uFEFFstate/\r\n", "st*  ", "/a", "**/state/", "a/state/*"])(
  "%j needs no entry",
  async (pattern) => {
    for (const file of [".gitignore", ".git/info/exclude"]) {
      const repo = tmpRepo();
      repo.write({ [file]: pattern });
      expect(gitIgnores(repo, "a/state/sessions/x")).toBe(true);
      expect(await ensureDirIgnoredByGit(repo.path("a/state"))).toEqual({
        status: "already-ignored",
        path: repo.path(file),
      });
      expect(repo.exists(".gitignore") ? repo.read(".gitignore") : pattern).toBe(pattern);
    }
  },
);

test("only the nearest worktree's root file is touched", async () => {
  const repo = tmpRepo({ ".gitignore": "outer\n" });
  repo.git("worktree", "add", "-q", "linked");
  repo.git("init", "-q", "nested");
  repo.write({ ".git/info/exclude": "shared\n", "nested/sub/.gitignore": "", "nested/sub/.git/not-git": "" });
  for (const root of ["linked/state", "linked/shared", "nested/sub/state"])
    await ensureDirIgnoredByGit(repo.path(root));
  const files = [".gitignore", "linked/.gitignore", "nested/.gitignore", "nested/sub/.gitignore"];
  expect(files.map((file) => repo.read(file))).toEqual(["outer\n", "outer\n/state/\n", "/sub/state/\n", ""]);
});

test("a root reached through a link is hidden where it really is", async () => {
  const repo = tmpRepo();
  const link = join(tmpWorkspace(), "link");
  symlinkSync(repo.dir, link);
  expect(await findNearestGitignore(join(link, "not/yet"))).toBe(repo.path(".gitignore"));
  await newStore(join(link, "state")).store.append("a", [1]);
  expect(repo.status()).toEqual(["?? .gitignore"]);
});

test("nothing is done outside a worktree, for the worktree itself, inside .git, or when turned off", async () => {
  const home = tmpWorkspace();
  writeFiles(home, { ".gitignore": "mine\n" });
  await newStore(join(home, "state")).store.append("a", [1]);
  expect(readFileSync(join(home, ".gitignore"), "utf8")).toBe("mine\n");
  expect(existsSync(join(home, "state/.gitignore"))).toBe(false);
  const repo = tmpRepo();
  await newStore(repo.dir).store.append("a", [1]);
  await newStore(repo.path(".git/state")).store.append("a", [1]);
  await newStore(repo.path("off"), false).store.append("a", [1]);
  expect(repo.status()).toEqual(["?? off/sessions/a.jsonl", "?? sessions/a.jsonl"]);
});

test("no session byte is written before the entry, and git is not run", async () => {
  const repo = tmpRepo();
  const git = gitShim();
  mkdirSync(repo.path(".gitignore.lock"));
  const writer = startScript(repo.path("state"), `await store.append("a", [1]);`, `PATH='${git.PATH}'`);
  await waitFor("the writer's turn", () => repo.exists("state/sessions/a.jsonl.lock"));
  expect(repo.status()).toEqual([]);
  utimesSync(repo.path(".gitignore.lock"), 1, 1);
  expect(await writer.finished).toMatchObject({ exitCode: 0, stderr: "" });
  expect(repo.status()).toEqual(["?? .gitignore"]);
  expect(git.calls()).toEqual([]);
});

test("32 processes that start from a stale lock lose no entry", async () => {
  const repo = tmpRepo();
  mkdirSync(repo.path(".gitignore.lock"));
  utimesSync(repo.path(".gitignore.lock"), 1, 1);
  const names = Array.from({ length: 32 }, (_, index) => `state-${index}`);
  const code = `console.log("ready"); process.stdin.on("end", () => store.prepare()).resume();`;
  const writers = names.map((name) => startScript(repo.path(name), code));
  await waitFor("all to be ready", () => writers.every(({ output }) => output.stdout));
  for (const { child } of writers) child.stdin.end();
  for (const { finished } of writers) expect(await finished).toMatchObject({ exitCode: 0, stderr: "" });
  expect(repo.read(".gitignore").trimEnd().split("\n").sort()).toEqual(
    names.map((name) => `/${name}/`).sort(),
  );
  expect(readdirSync(repo.dir)).toEqual([".git", ".gitignore"]);
});

test("a single entry is added once, and must be one line", async () => {
  const path = join(tmpWorkspace(), ".gitignore");
  expect([await ensureGitignoreEntry(path, "*.log"), await ensureGitignoreEntry(path, "*.log")]).toEqual([
    true,
    false,
  ]);
  await expect(ensureGitignoreEntry(path, "a\n*")).rejects.toThrow(TypeError);
  expect(readFileSync(path, "utf8")).toBe("*.log\n");
  expect([gitignoreEntryForDir("/a", "/a"), gitignoreEntryForDir("/b", "/a")]).toEqual([null, null]);
});

test("a store that keeps running hides its root after `git init`, and after its entry is reverted", async () => {
  const repo = tmpRepo({ ".gitignore": "old\n" });
  const { store } = newStore(repo.path("state"));
  repo.sh("mv .git away");
  await store.append("a", [1]);
  repo.sh("mv away .git");
  await store.append("b", [1]);
  expect(repo.status()).toEqual([" M .gitignore"]);
  repo.git("checkout", ".gitignore");
  await store.append("c", [1]);
  expect(repo.status()).toEqual([" M .gitignore"]);
});
