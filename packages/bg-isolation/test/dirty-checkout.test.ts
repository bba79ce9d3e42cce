import { type Repo, tmpRepo } from "@handrail/testkit";
import { expect, test } from "vitest";
import { changedOn, finished, hostIn, leftovers } from "./support/hosts.js";

function dirtyRepo(): Repo {
  const repo = tmpRepo({ "shared.txt": "one\ntwo\nthree\n", "staged.txt": "old\n", "gone.txt": "gone\n" });
  repo.write({
    "shared.txt": "SECRET one\ntwo\nthree\n",
    "staged.txt": "SECRET staged\n",
    "notes.txt": "SECRET notes\n",
  });
  repo.sh("git add staged.txt; rm gone.txt");
  return repo;
}

const onBranches = (repo: Repo): string => repo.git("log", "--branches", "--patch", "--format=");

test("the run sees the person's edits, and its branch holds its own lines alone", async () => {
  const repo = dirtyRepo();
  const before = repo.status();
  const runs = hostIn(repo.dir);
  const result = await finished(runs, "cat *.txt; sed -i s/two/TWO/ shared.txt");
  expect(result.summary).toBe("SECRET notes\nSECRET one\ntwo\nthree\nSECRET staged\n");
  expect(changedOn(repo, result.branch)).toEqual(["M shared.txt"]);
  expect(repo.git("show", `${result.branch}:shared.txt`)).toBe("one\nTWO\nthree\n");
  expect(repo.git("rev-parse", `${result.branch}^`).trim()).toBe(repo.head());
  expect(repo.status()).toEqual(before);

  repo.git("gc", "-q", "--prune=now");
  expect(await runs.diff(result.runId)).toMatchObject({
    paths: ["shared.txt"],
    patch: expect.stringContaining(" SECRET one\n-two\n+TWO\n"),
  });
  expect(await runs.apply(result.runId)).toEqual({ status: "applied", paths: ["shared.txt"] });
  expect(repo.read("shared.txt")).toBe("SECRET one\nTWO\nthree\n");
});

test("a line that both happen to write in different files costs the run no branch", async () => {
  const repo = tmpRepo({ "a.py": "a = 1\n", "b.py": "b = 2\n" });
  repo.write({ "a.py": "import os\na = 1\n" });
  const { branch } = await finished(hostIn(repo.dir), "sed -i '1i import os' b.py");
  expect(changedOn(repo, branch)).toEqual(["M b.py"]);
});

test("a run that commits everything never has the person's edits on a branch", async () => {
  const repo = dirtyRepo();
  const result = await finished(
    hostIn(repo.dir),
    "echo x > x; git add -A; git commit -qm 'Add x'; git log --branches -p --format=",
  );
  expect(result.summary).not.toContain("SECRET");
  expect(onBranches(repo)).not.toContain("SECRET");
  expect(changedOn(repo, result.branch)).toEqual(["A x"]);
  expect(repo.git("log", "-1", "--format=%b", `${result.branch}`)).toContain("Add x");
});

test("a run that tidies its worktree does not take the person's edits back", async () => {
  const repo = dirtyRepo();
  const runs = hostIn(repo.dir);
  const { runId } = await finished(
    runs,
    "git reset -q --hard; git clean -qfd; git rm -q --cached notes.txt; echo notes.txt > .gitignore",
  );
  expect(await runs.apply(runId)).toEqual({ status: "applied", paths: [".gitignore"] });
});

test.each([
  ["changes the person's line", "sed -i s/one/ONE/ shared.txt", "shared.txt", "SECRET ONE\ntwo\nthree\n"],
  ["edits their untracked file", "echo more >> notes.txt", "notes.txt", "SECRET notes\nmore\n"],
  ["moves their file", "mv notes.txt moved.txt", "moved.txt", "SECRET notes\n"],
  ["copies and edits their file", "sed s/three/3/ shared.txt > copy.txt", "copy.txt", "SECRET one\ntwo\n3\n"],
  ["needs their deletion", "mkdir gone.txt; echo x > gone.txt/x", "gone.txt/x", "x\n"],
])("when the run %s, there is no branch and apply still works", async (_, task, path, content) => {
  const repo = dirtyRepo();
  const runs = hostIn(repo.dir);
  const result = await finished(runs, task);
  expect(result).toMatchObject({ status: "completed", note: expect.stringContaining("cannot be separated") });
  expect(result).not.toHaveProperty("branch");
  expect(repo.git("branch", "--format=%(refname)")).toBe("refs/heads/main\n");
  expect(repo.git("show", `${result.ref}:${path}`)).toBe(content);
  expect((await runs.apply(result.runId)).status).toBe("applied");
  expect(repo.read(path)).toBe(content);
  await runs.discard(result.runId);
  expect(leftovers(repo)).toEqual([]);
});

test.each([
  "git reset -q --hard main",
  "git switch -q $(git branch --list 'handrail/*')",
  "git reset -q main",
])("a run that leaves their edits behind with `%s` does not take them back", async (leave) => {
  const repo = dirtyRepo();
  const runs = hostIn(repo.dir);
  const { runId, branch } = await finished(runs, `${leave}; sed -i s/three/THREE/ shared.txt`);
  expect(repo.git("show", `${branch}:shared.txt`)).toBe("one\ntwo\nTHREE\n");
  expect(onBranches(repo)).not.toContain("SECRET");
  expect(await runs.apply(runId)).toEqual({ status: "applied", paths: ["shared.txt"] });
  expect(repo.read("shared.txt")).toBe("SECRET one\ntwo\nTHREE\n");
});

test.each([
  ["changes a line that they changed", "sed -i s/one/run/ shared.txt", "shared.txt"],
  ["makes a file that they made", "echo run > notes.txt", "notes.txt"],
  ["makes a folder where they have a file", "mkdir notes.txt; echo run > notes.txt/x", "notes.txt/x"],
])("a run that leaves their edits behind and %s conflicts", async (_, task, path) => {
  const repo = dirtyRepo();
  const before = repo.sh("tail *.txt");
  const runs = hostIn(repo.dir);
  const { runId } = await finished(runs, `git reset -q --hard main; ${task}`);
  expect(await runs.apply(runId)).toEqual({ status: "conflict", paths: [path] });
  expect(repo.sh("tail *.txt")).toBe(before);
});

test("saving a kept folder again does not take back the edits that the run left behind", async () => {
  const repo = dirtyRepo();
  const before = repo.sh("tail *.txt");
  const runs = hostIn(repo.dir);
  const { runId } = await finished(runs, "git reset -q --hard main; git init -q inner");
  expect((await runs.apply(runId)).status).toBe("nothing");
  expect(repo.sh("tail *.txt")).toBe(before);
});

test("a branch that the person checks out during the run is not moved under them", async () => {
  const repo = dirtyRepo();
  const runs = hostIn(repo.dir);
  const head = repo.head();
  const result = await finished(runs, `git -C ${repo.dir} switch -q handrail/$(basename $PWD); echo x > x`);
  expect([result.note, repo.head()]).toEqual([expect.stringContaining("checked out"), head]);
  expect(await runs.apply(result.runId)).toEqual({ status: "applied", paths: ["x"] });
});

test("links, modes, swaps and odd names are carried in", async () => {
  const repo = tmpRepo({ "dir/x": "x\n", file: "f\n", "run.sh": "true\n" });
  repo.sh(
    `rm -r dir file; mkdir file; echo in > file/x; ln -s file dir; chmod +x run.sh; echo odd > "$(printf 'caf\\351')"; git init -q nested`,
  );
  const result = await finished(hostIn(repo.dir), "./run.sh; cat dir/x caf*; readlink dir");
  expect(result).toMatchObject({
    status: "completed",
    summary: "in\nodd\nfile\n",
    unseen: ["nested/"],
    canApply: false,
  });
});

test("opting out lists what the run could not see", async () => {
  const runs = hostIn(dirtyRepo().dir);
  const result = await finished(runs, "cat staged.txt", { carryUncommitted: false });
  expect(result.summary).toBe("old\n");
  expect(result.unseen?.toSorted()).toEqual(["gone.txt", "notes.txt", "shared.txt", "staged.txt"]);
});

test("an untracked file too large to carry is listed", async () => {
  const repo = tmpRepo({ a: "a\n" });
  repo.sh("truncate -s 1G huge.bin");
  expect(await finished(hostIn(repo.dir), "ls")).toMatchObject({ summary: "a\n", unseen: ["huge.bin"] });
});

test("untracked files past the first 20,000 are listed, and the workspace's own come first", async () => {
  const repo = tmpRepo({ "work/a": "a\n" });
  repo.sh("mkdir data; cd data; seq -w 20000 | xargs touch; touch ../work/new");
  const result = await finished(hostIn(repo.path("work")), "ls");
  expect(result).toMatchObject({ summary: "a\nnew\n", unseen: ["../data/20000"], canApply: false });
}, 300_000);
