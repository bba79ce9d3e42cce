import { readFileSync, readlinkSync, statSync } from "node:fs";
import { tmpRepo } from "@handrail/testkit";
import { expect, test } from "vitest";
import { finished, hostIn, leftovers, shellThenHang, started } from "./support/hosts.js";

test("another host applies beside the person's later edits, and the branch stays until discard", async () => {
  const repo = tmpRepo({ "app/a": "1\n2\n3\n", top: "top\n" });
  const runs = hostIn(repo.path("app"));
  const { runId, branch } = await finished(runs, "sed -i s/2/run/ a; rm ../top");
  repo.commit("Move on", { "app/a": "1\n2\ncommitted\n" });
  repo.write({ "app/a": "mine\n2\ncommitted\n" });
  const index = readFileSync(repo.path(".git/index"));

  const other = hostIn(repo.dir, { stateDir: runs.stateDir, execute: undefined });
  expect(await other.apply(runId)).toEqual({ status: "applied", paths: ["a", "../top"] });
  expect(repo.read("app/a")).toBe("mine\nrun\ncommitted\n");
  expect(readFileSync(repo.path(".git/index"))).toEqual(index);
  expect(await other.apply(runId)).toEqual({ status: "nothing" });
  expect(leftovers(repo)).toEqual([`refs/heads/${branch}`]);

  expect(await other.discard(runId)).toEqual({ status: "discarded" });
  expect(leftovers(repo)).toEqual([]);
  expect(await runs.list()).toMatchObject([{ applied: true, discarded: true, canApply: false }]);
  expect((await runs.apply(runId)).status).toBe("refused");
});

test("a conflict names its files and changes none", async () => {
  const repo = tmpRepo({ a: "a\n", b: "b\n" });
  const runs = hostIn(repo.dir);
  const { runId } = await finished(runs, "echo run | tee a b new");
  repo.write({ b: "mine\n", new: "mine\n" });
  expect(await runs.apply(runId)).toEqual({ status: "conflict", paths: ["b", "new"] });
  expect(repo.sh("cat a b new")).toBe("a\nmine\nmine\n");
});

test.each([
  ["adds another line where the person added one", "a\n", "a\nport = 1\n", "echo 'port = 2' >> a"],
  ["adds a line to a block that the person deleted", "a\n{\n}\n", "a\n", "sed -i '2a call()' a"],
])("a run that %s conflicts", async (_, committed, mine, task) => {
  const repo = tmpRepo({ a: committed });
  const runs = hostIn(repo.dir);
  const { runId } = await finished(runs, task);
  repo.write({ a: mine });
  expect(await runs.apply(runId)).toEqual({ status: "conflict", paths: ["a"] });
  expect(repo.read("a")).toBe(mine);
});

test("work in a nested repository is named as skipped, with or without other work", async () => {
  const runs = hostIn(tmpRepo({ a: "a\n" }).dir);
  const nest = "git init -q inner; echo x > inner/x";
  const [alone, beside] = [await finished(runs, nest), await finished(runs, `${nest}; echo b > b`)];
  expect(await runs.apply(alone.runId)).toEqual({ status: "nothing", skipped: ["inner"] });
  expect(await runs.apply(beside.runId)).toEqual({ status: "applied", paths: ["b"], skipped: ["inner"] });
});

test("a submodule that the run removed is named as skipped", async () => {
  const repo = tmpRepo({ a: "a\n" });
  repo.sh(
    `mkdir module; git update-index --add --cacheinfo 160000,${repo.head()},module; git commit -qm Module`,
  );
  const runs = hostIn(repo.dir);
  const { runId } = await finished(runs, "rmdir module; echo b > a");
  expect(await runs.apply(runId)).toEqual({ status: "applied", paths: ["a"], skipped: ["module"] });
});

test.each([
  ["other line endings than git would give it", "git config core.autocrlf true"],
  ["an executable bit that git does not trust", "git config core.fileMode false; chmod +x a"],
])("an unedited file with %s can be deleted", async (_, prepare) => {
  const repo = tmpRepo({ a: "a\n" });
  repo.sh(prepare);
  const runs = hostIn(repo.dir);
  const { runId } = await finished(runs, "rm a");
  expect(await runs.apply(runId)).toEqual({ status: "applied", paths: ["a"] });
  expect(repo.sh("ls")).toBe("");
});

test("modes, links, binary files, swaps and odd names arrive", async () => {
  const repo = tmpRepo({ "run.sh": "true\n", file: "f\n", "dir/x": "x\n" });
  const runs = hostIn(repo.dir);
  const task = `chmod +x run.sh; rm -r file dir; mkdir file; printf '\\0\\377' > file/x; ln -s file dir; echo odd > "$(printf 'caf\\351 *')"`;
  expect((await runs.apply((await finished(runs, task)).runId)).status).toBe("applied");
  expect(statSync(repo.path("run.sh")).mode & 0o100).toBe(0o100);
  expect(readFileSync(repo.path("file/x"))).toEqual(Buffer.of(0, 255));
  expect(readlinkSync(repo.path("dir"))).toBe("file");
  expect(repo.sh(`cat "$(printf 'caf\\351 *')"`)).toBe("odd\n");
});

test.each([
  ["true", "\r\n"],
  ["true", "\n"],
  ["input", "\r\n"],
])("with autocrlf=%s, a file keeps its %j endings", async (autocrlf, ending) => {
  const repo = tmpRepo({ a: "1\n2\n" });
  repo.git("config", "core.autocrlf", autocrlf);
  repo.write({ a: `mine${ending}2${ending}` });
  const runs = hostIn(repo.dir);
  await runs.apply((await finished(runs, "sed -i s/2/run/ a")).runId);
  expect(repo.read("a")).toBe(`mine${ending}run${ending}`);
});

test("files pass through the repository's smudge filter", async () => {
  const repo = tmpRepo();
  repo.sh("git config filter.rot.clean 'tr a-z n-za-m'; git config filter.rot.smudge 'tr a-z n-za-m'");
  repo.commit("Initial commit", { ".gitattributes": "*.txt filter=rot\n", "a.txt": "one\ntwo\n" });
  const runs = hostIn(repo.dir);
  const { runId } = await finished(runs, "sed -i s/two/run/ a.txt");
  repo.write({ "a.txt": "mine\ntwo\n" });
  await runs.apply(runId);
  expect(repo.read("a.txt")).toBe("mine\nrun\n");
});

test("a live or unknown run is neither applied nor discarded", async () => {
  const runs = hostIn(tmpRepo({ a: "a\n" }).dir, { execute: shellThenHang });
  for (const runId of [await started(runs, "echo b > a"), "../unknown"]) {
    for (const call of ["apply", "diff", "discard"] as const)
      expect((await runs[call](runId)).status).toBe("refused");
  }
});

test("discard spares a branch that the person has taken up", async () => {
  const repo = tmpRepo({ a: "a\n" });
  const runs = hostIn(repo.dir);
  const { runId, branch } = await finished(runs, "echo b > a");
  repo.git("switch", "-q", `${branch}`);
  expect(await runs.discard(runId)).toEqual({
    status: "refused",
    reason: expect.stringContaining("checked out"),
  });
  repo.commit("Mine", { a: "mine\n" });
  repo.git("switch", "-q", "main");
  expect(await runs.discard(runId)).toEqual({
    status: "refused",
    reason: expect.stringContaining("has changed"),
  });
  expect(repo.git("show", `${branch}:a`)).toBe("mine\n");
});
