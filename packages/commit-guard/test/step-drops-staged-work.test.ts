import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { type Scene, scene } from "./support/scene.js";

/** The person has staged a line of `f`, and then written something else over it. */
function stagedThenChanged(onDisk = "disk\n", options = {}): Scene {
  const s = scene({ f: "f\n", g: "g\n" }, options);
  s.repo.sh("echo staged > f; git add f");
  s.repo.write({ f: onDisk });
  return s;
}

test.each([
  [["git reset -q --hard"]],
  [["git reset -q"]],
  [["git add -A"]],
  [["git rm -qf f"]],
  [["git checkout HEAD -- f"]],
  [["git stash -q; git stash pop -q"]],
  [["git stash -q", "git stash pop -q"]],
  [["git stash -q", "git stash drop -q"]],
  [["git stash -q", "git stash pop -q --index", "git reset -q --hard"]],
  [["git reset -q --hard", "echo agent > f; git add f"]],
  [["git checkout -- f", "git reset -q --hard"]],
  [["git reset -q", "git rm -qf f"]],
  [["git rm -qf f", "echo agent > f"]],
  [["git reset -q --hard", "git gc -q --prune=now"]],
])("after %j, undo stages them again, and they stay the person's", async (steps) => {
  const s = stagedThenChanged();
  for (const step of steps) await s.agent(step);
  expect(await s.guard.previewUndo()).toMatchObject({ status: "ready", paths: ["f"], skipped: [] });
  expect(await s.guard.undo()).toEqual({ status: "done", paths: ["f"], skipped: [] });
  expect([s.inIndex("f"), s.repo.read("f")]).toEqual(["staged\n", "disk\n"]);
  expect(await s.guard.undo()).toEqual({ status: "nothing" });

  await s.agent("echo agent >> g");
  expect(await s.commit()).toEqual(["g"]);
  expect([s.inHead("f"), s.inIndex("f")]).toEqual(["f\n", "staged\n"]);
  s.repo.git("fsck", "--strict");
});

test.each([
  ["taken back on disk", "f\n"],
  ["on disk too", "staged\n"],
  ["on disk beside unstaged ones", "staged\ndisk\n"],
])("staged lines that were %s come back as they were", async (_, onDisk) => {
  const s = stagedThenChanged(onDisk);
  await s.agent("git reset -q --hard; git gc -q --prune=now");
  expect(await s.guard.commit("m")).toEqual({ status: "nothing" });
  expect(await s.guard.undo()).toEqual({ status: "done", paths: ["f"], skipped: [] });
  expect([s.inIndex("f"), s.repo.read("f")]).toEqual(["staged\n", onDisk]);
});

test("they survive being checked out in one unit and dropped in the next", async () => {
  const s = stagedThenChanged();
  await s.agent("git checkout -- f");
  await s.guard.checkpoint();
  await s.agent("git reset -q --hard");
  await s.guard.undo();
  await s.guard.undo();
  expect([s.inIndex("f"), s.repo.read("f")]).toEqual(["staged\n", "disk\n"]);
});

test("lines that are on disk too are not called lost when they cannot be staged again", async () => {
  const s = stagedThenChanged("staged\ndisk\n");
  await s.agent("git reset -q");
  s.repo.git("add", "f");
  expect(await s.guard.undo()).toEqual({ status: "nothing" });
  expect(s.inIndex("f")).toBe("staged\ndisk\n");
});

test("a new file that is only in the index comes back there, with its mode, before the first commit too", async () => {
  for (const s of [scene({ f: "f\n" }), scene()]) {
    s.repo.sh("mkdir d; echo staged > 'd/[x]'; chmod +x d/*; git add d; rm -r d");
    const status = s.repo.git("status", "--porcelain=v2");
    await s.agent("git add -A");
    expect(await s.guard.undo()).toEqual({ status: "done", paths: ["d/[x]"], skipped: [] });
    expect(s.repo.git("status", "--porcelain=v2")).toBe(status);
  }
});

test("they are still the person's when one step brings them back to the index and the next checks them out", async () => {
  const s = stagedThenChanged("f\n");
  for (const step of ["git stash -q", "git stash pop -q --index", "git checkout -- f"]) await s.agent(step);
  expect(s.repo.read("f")).toBe("staged\n");
  expect(await s.guard.commit("m")).toEqual({ status: "nothing" });
});

test("a step that brings them back itself leaves nothing to undo", async () => {
  const s = stagedThenChanged();
  await s.agent("git stash -q");
  await s.agent("git stash pop -q --index");
  expect(await s.guard.undo()).toEqual({ status: "nothing" });
});

test.each([
  ["staged something else", "echo other > f; git add f; echo disk > f"],
  ["staged its removal", "git rm -q --cached f"],
  ["committed the file", "git commit -qam later"],
])("if the person has since %s, the index stays and the file is listed", async (_, since) => {
  const s = stagedThenChanged();
  await s.agent("git reset -q");
  s.repo.sh(since);
  const index = s.repo.git("ls-files", "--stage");
  expect(await s.guard.undo()).toEqual({ status: "done", paths: [], skipped: ["f"] });
  expect(s.repo.git("ls-files", "--stage")).toBe(index);
});

test.each([
  ["a file above it", "echo later > d"],
  ["a folder in its place", "mkdir -p d/new; echo later > d/new/x"],
])("%s that the person has since staged is not displaced", async (_, since) => {
  const s = scene({ f: "f\n" });
  s.repo.sh("mkdir d; echo staged > d/new; git add d; rm -r d");
  await s.agent("git reset -q");
  s.repo.sh(`${since}; git add d`);
  const index = s.repo.git("ls-files", "--stage");
  expect(await s.guard.undo()).toEqual({ status: "done", paths: [], skipped: ["d/new"] });
  expect(s.repo.git("ls-files", "--stage")).toBe(index);
});

test("lines that were staged during the step, and are nowhere else, are not displaced", async () => {
  const s = stagedThenChanged();
  await s.agent("echo meanwhile > f; git add f; echo disk > f");
  expect(await s.guard.undo()).toEqual({ status: "done", paths: [], skipped: ["f"] });
  expect(s.inIndex("f")).toBe("meanwhile\n");
});

test("a working file that the step staged gives way, whatever git did to its line endings", async () => {
  const s = stagedThenChanged("disk\r\n");
  s.repo.git("config", "core.autocrlf", "true");
  await s.agent("git add f 2>/dev/null");
  expect(await s.guard.undo()).toEqual({ status: "done", paths: ["f"], skipped: [] });
  expect([s.inIndex("f"), s.repo.read("f")]).toEqual(["staged\n", "disk\r\n"]);
});

test("of two dropped versions the later comes back, and the file is listed for the other", async () => {
  const s = stagedThenChanged();
  await s.agent("git reset -q");
  s.repo.sh("echo second > f; git add f; echo disk > f");
  await s.agent("git reset -q");
  expect(await s.guard.undo()).toEqual({ status: "done", paths: ["f"], skipped: ["f"] });
  expect(s.inIndex("f")).toBe("second\n");
});

test.each([
  ["true", ["f"], []],
  ["git gc -q --prune=now", [], ["f"]],
])("a version too large to store comes back while git has it (then: %s)", async (then, paths, skipped) => {
  const s = stagedThenChanged("d\n", { maxFileBytes: 4 });
  await s.agent(`git reset -q; ${then}`);
  expect(await s.guard.undo()).toEqual({ status: "done", paths, skipped });
  expect(s.inIndex("f")).toBe(skipped.length > 0 ? "f\n" : "staged\n");
});

test("a conflict in another file, or a locked index, changes nothing, and a retry works", async () => {
  const s = stagedThenChanged();
  await s.agent("git reset -q --hard; echo agent > g");
  s.repo.write({ g: "person\n" });
  expect(await s.guard.undo()).toEqual({ status: "conflict", paths: ["g"] });
  s.repo.write({ g: "agent\n", ".git/index.lock": "" });
  await expect(s.guard.undo()).rejects.toThrow(/index\.lock/);
  expect([s.inIndex("f"), s.repo.read("f"), s.repo.read("g")]).toEqual(["f\n", "f\n", "agent\n"]);

  rmSync(s.repo.path(".git/index.lock"));
  expect(await s.guard.undo()).toEqual({ status: "done", paths: ["f", "g"], skipped: [] });
  expect(await s.guard.redo()).toEqual({ status: "done", paths: ["f", "g"], skipped: [] });
  expect([s.inIndex("f"), s.repo.read("f"), s.repo.read("g")]).toEqual(["staged\n", "f\n", "agent\n"]);
});
