import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { gitShim, type Repo, tmpRepo, tmpWorkspace } from "@handrail/testkit";
import { afterEach, expect, test, vi } from "vitest";
import { BackgroundRuns, type StartOptions } from "../src/index.js";
import { finished, hostIn, leftovers } from "./support/hosts.js";

afterEach(() => vi.unstubAllEnvs());

const failing = (verb: string): string =>
  gitShim(`case " $* " in *" ${verb} "*) echo 'fatal: No space left on device' >&2; exit 128;; esac`).PATH;

test.each<[string, (repo: Repo) => unknown, RegExp]>([
  ["dubious ownership", () => vi.stubEnv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1"), /safe\.directory/],
  ["no commit yet", (repo) => repo.git("update-ref", "-d", "HEAD"), /no commit yet/],
  ["a missing git", () => vi.stubEnv("PATH", tmpWorkspace()), /git/],
  ["a full disk", () => vi.stubEnv("PATH", failing("read-tree")), /No space left/],
  ["a branch named handrail", (repo) => repo.git("branch", "handrail"), /refs\/heads\/handrail/],
  [
    "a required filter that fails",
    (repo) => repo.sh("git config filter.f.smudge false; git config filter.f.required true"),
    /smudge/,
  ],
])("%s fails an auto start out loud, and leaves nothing", async (_, sabotage, cause) => {
  const repo = tmpRepo({ a: "a\n", ".gitattributes": "a filter=f\n" });
  const heard: unknown[] = [];
  const hear = (what: unknown): number => heard.push(what);
  const runs = hostIn(repo.dir, { concurrency: 1, execute: hear, onNotice: hear, onRunEnd: hear });
  sabotage(repo);
  const result = await runs.start({ task: "work" });
  vi.unstubAllEnvs();
  expect(result).toEqual({ status: "failed", error: expect.stringMatching(cause) });
  expect(result).toEqual({ status: "failed", error: expect.stringContaining('isolation: "none"') });
  expect([await runs.list(), await runs.results(), heard]).toEqual([[], [], []]);
  expect(leftovers(repo).filter((name) => name !== "refs/heads/handrail")).toEqual([]);
  const worktrees = join(runs.stateDir, "worktrees");
  expect(existsSync(worktrees) ? readdirSync(worktrees) : []).toEqual([]);
  expect((await finished(runs, "work", { isolation: "none" })).status).toBe("completed");
});

test("a damaged repository is not taken for a plain folder", async () => {
  const repo = tmpRepo({ a: "a\n" });
  repo.write({ ".git/HEAD": "" });
  expect(await hostIn(repo.dir).start({ task: "true" })).toMatchObject({
    error: expect.stringContaining("Repair it"),
  });
});

test("a workspace that the repository ignores cannot be isolated", async () => {
  const repo = tmpRepo({ ".gitignore": "scratch/\n", "scratch/deep/a": "a\n" });
  for (const folder of ["scratch", "scratch/deep"]) {
    const result = await hostIn(repo.path(folder)).start({ task: "true" });
    expect(result).toMatchObject({ error: expect.stringContaining(`ignores ${folder}/`) });
  }
});

test("worktrees are never put inside the checkout", async () => {
  const repo = tmpRepo({ a: "a\n" });
  const result = await hostIn(repo.dir, { worktreeDir: repo.path("trees") }).start({ task: "true" });
  expect(result).toMatchObject({ error: expect.stringContaining("inside the checkout") });
});

test("outside a repository a worktree is refused, and nothing is written", async () => {
  const runs = hostIn(tmpWorkspace());
  const result = await runs.start({ task: "true", isolation: "worktree" });
  expect(result).toEqual({
    status: "failed",
    error: expect.stringMatching(/not in a git repository.*isolation: "none"/s),
  });
  expect(readdirSync(runs.stateDir)).toEqual([]);
});

test("a missing workspace, an unusable state directory and a closed host each fail the start", async () => {
  const repo = tmpRepo({ a: "a\n" });
  const closed = hostIn(repo.dir);
  await closed.close();
  const hosts = [hostIn(repo.path("missing")), hostIn(repo.dir, { stateDir: repo.path("a/state") }), closed];
  expect(await Promise.all(hosts.map((runs) => runs.start({ task: "true" })))).toMatchObject(
    ["not a folder", "Could not record", "closed"].map((text) => ({ error: expect.stringContaining(text) })),
  );
  expect(leftovers(repo)).toEqual([]);
});

test.each([
  [{ task: " " }, /task/],
  [{ task: "x".repeat(2 ** 20) }, /at most/],
  [{ task: "x", isolation: "docker" }, /isolation.*docker/],
  [{ task: "x", meta: 1n }, /meta/],
  [{ task: "x", timeoutMs: Number.NaN }, /timeoutMs/],
  [{ task: "x", setup: "npm ci" }, /setup\.command/],
])("bad argument %# throws before any effect", async (options, message) => {
  const runs = hostIn(tmpWorkspace());
  await expect(runs.start(options as StartOptions)).rejects.toThrow(message);
  expect(readdirSync(runs.stateDir)).toEqual([]);
});

test("bad options are named", async () => {
  expect(() => new BackgroundRuns({ cwd: "" })).toThrow(/cwd/);
  expect(() => new BackgroundRuns({ cwd: ".", concurrency: 0 })).toThrow(RangeError);
  await expect(new BackgroundRuns({ cwd: "." }).start({ task: "x" })).rejects.toThrow(/execute/);
});
