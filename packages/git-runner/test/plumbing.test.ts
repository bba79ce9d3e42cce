import { join } from "node:path";
import { Repo, tmpRepo, tmpWorkspace } from "@handrail/testkit";
import { expect, test } from "vitest";
import {
  findBlobs,
  PrivateIndex,
  readBlobs,
  readRawDiff,
  SpawnGitRunner,
  stageEntries,
} from "../src/index.js";

const gitIn = (repo) => async (args, options) =>
  (await new SpawnGitRunner(repo.dir).run(args, { ...options, encoding: "buffer" })).stdout;
const blob = (repo, name) => ({ mode: "100644", id: repo.git("rev-parse", name).trim() });

test("a raw diff gives both sides of exactly the paths that were asked for", async () => {
  const repo = tmpRepo({ "a*": "1\n", ab: "1\n" });
  repo.commit("Next", { "a*": "2\n", ab: "2\n", "dir/new": "3\n" });
  const diff = (paths) => readRawDiff(gitIn(repo), ["diff-tree", "HEAD^", "HEAD"], { paths });

  expect(await diff(["a*", "dir"])).toEqual([
    { path: "a*", before: blob(repo, "HEAD^:ab"), after: blob(repo, "HEAD:ab") },
    { path: "dir/new", before: null, after: blob(repo, "HEAD:dir/new") },
  ]);
  expect([(await diff([])).length, (await diff(undefined)).length, (await diff(["."])).length]).toEqual([
    0, 3, 3,
  ]);
});

test("blobs are read whole, but for those that are missing or too large", async () => {
  const repo = tmpRepo({ small: "a\n\0b", empty: "", large: "x".repeat(100) });
  const found = await findBlobs(gitIn(repo), ["HEAD:small", "HEAD:none", "HEAD", "HEAD:empty", "HEAD:large"]);
  const ids = [...found.values()].map(({ id }) => id);

  expect([...found.keys()]).toEqual(["HEAD:small", "HEAD:empty", "HEAD:large"]);
  const read = await readBlobs(gitIn(repo), ["1".repeat(40), ...ids], { maxBytes: 99 });
  expect([...read.values()].map(String)).toEqual(["a\n\0b", ""]);
});

test("a private index makes a tree and leaves the checkout's own alone", async () => {
  const repo = tmpRepo({ a: "a\n", b: "b\n" });
  const index = new PrivateIndex(gitIn(repo), join(tmpWorkspace(), "index"));
  await index.copyFrom(repo.path(".git/index"));
  await index.stage([
    { path: "a/inner", object: blob(repo, "HEAD:b") },
    { path: "a", object: null },
  ]);

  expect((await index.compareWith("HEAD")).map(({ path }) => path)).toEqual(["a", "a/inner"]);
  expect(repo.git("ls-tree", "-r", "--name-only", await index.writeTree())).toBe("a/inner\nb\n");
  expect(repo.status()).toEqual([]);
});

test.each(["sha1", "sha256"])(
  "more entries than a pipe holds are staged and removed, with %s",
  async (format) => {
    const repo = new Repo(tmpWorkspace());
    repo.git("init", "-q", `--object-format=${format}`);
    repo.commit("First", { a: "a\n" });
    const object = blob(repo, "HEAD:a");

    await stageEntries(
      gitIn(repo),
      Array.from({ length: 2000 }, (_, n) => ({ path: `f${n}`, object })),
    );
    await stageEntries(gitIn(repo), [{ path: "a", object: null }]);

    expect(repo.git("ls-files").match(/^f\d+\n/gm)).toHaveLength(2000);
    expect(repo.git("ls-files", "a")).toBe("");
  },
);
