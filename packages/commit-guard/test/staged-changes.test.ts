import { expect, test } from "vitest";
import { lines, scene } from "./support/scene.js";

test("staged hunks stay staged, unstaged ones unstaged, and no file is rewritten", async () => {
  const s = scene({ f: lines("a b c d"), g: "g\n", old: "old\n" });
  s.repo.sh(
    "sed -i s/a/S/ f; echo S >> g; echo n > new; git add .; git rm -q old; echo i > intent; git add -N intent",
  );
  s.repo.sh("sed -i s/c/U/ f");
  await s.agent("sed -i s/b/A/ f");
  const stamps = (): string => s.repo.sh("stat -c '%i %y %z' f g new");
  const [before, status] = [stamps(), s.repo.status()];
  expect(await s.commit()).toEqual(["f"]);
  expect(s.repo.git("show", "--name-only", "--format=")).toBe("f\n");
  expect([s.inHead("f"), s.inIndex("f"), s.repo.read("f")]).toEqual(
    ["a A c d", "S A c d", "S A U d"].map(lines),
  );
  expect([stamps(), s.repo.status()]).toEqual([before, status]);
  expect(s.repo.git("stash", "list")).toBe("");
});

test("git's plumbing finds a committed file clean", async () => {
  const s = scene({ f: "f\n" });
  await s.agent({ f: "A\n" });
  await s.commit();
  expect(s.repo.git("diff-files", "--name-only")).toBe("");
});

test("the person has staged the agent's lines with their own", async () => {
  const s = scene({ f: lines("a b c") });
  await s.agent({ f: lines("a A c") });
  s.repo.sh("sed -i s/c/P/ f; git add f");
  await s.commit();
  expect([s.inHead("f"), s.inIndex("f")]).toEqual(["a A c", "a A P"].map(lines));
});

test.each([
  ["in one step", ["sed -i s/b/A1/ f; git add f; sed -i s/A1/A2/ f"]],
  ["in two", ["sed -i s/b/A1/ f; git add f", "sed -i s/A1/A2/ f"]],
])("a draft that the agent staged and rewrote %s leaves nothing staged", async (_, steps) => {
  const s = scene({ f: lines("a b c") });
  for (const step of steps) await s.agent(step);
  await s.commit();
  expect([s.inHead("f"), s.repo.status()]).toEqual([lines("a A2 c"), []]);
});

test("the agent's `git add -A` does not make the person's work its own", async () => {
  const s = scene({ f: "f\n", g: "g\n" });
  s.repo.write({ g: "P\n", notes: "P\n" });
  await s.agent("echo A >> f; git add -A");
  expect(await s.commit()).toEqual(["f"]);
  expect(await s.guard.personsWork()).toEqual(["g", "notes"]);
});

test("staged lines that the agent checks out stay the person's", async () => {
  const s = scene({ f: lines("a b c") });
  s.repo.sh("sed -i s/a/Staged/ f; git add f; sed -i s/Staged/a/ f");
  await s.agent("git checkout f; echo A >> f");
  await s.commit();
  expect([s.inHead("f"), s.inIndex("f")]).toEqual(["a b c A", "Staged b c A"].map(lines));
});

test.each([
  "git rm -q --cached f",
  "git rm -q --cached f; echo f >> .git/info/exclude",
  "git update-index --chmod=+x f",
])("`%s` in a step is listed as skipped for as long as it is staged", async (command) => {
  const s = scene({ f: "f\n", g: "g\n", mine: "mine\n" });
  s.repo.sh("git rm -q --cached mine; echo P >> f");
  await s.agent(command);
  expect(await s.guard.commit("m")).toEqual({ status: "nothing", skipped: ["f"] });
  expect(await s.guard.personsWork()).toEqual(["f", "mine"]);
  await s.agent("echo A >> g");
  expect(await s.guard.commit("m")).toMatchObject({ paths: ["g"], skipped: ["f"] });
  s.repo.git("reset", "-q");
  expect(await s.guard.commit("m")).toEqual({ status: "nothing" });
});

test.each([
  ["git update-index --chmod=+x f"],
  ["chmod +x f; git update-index --chmod=+x f"],
  ["chmod +x f", "git update-index --chmod=+x f"],
  ["echo A >> f", "git update-index --chmod=+x f"],
  ["git update-index --chmod=+x f", "echo A >> f"],
])("with core.fileMode off, a mode that a step stages is committed: %s, %s", async (...steps) => {
  const s = scene({ f: "f\n" });
  s.repo.git("config", "core.fileMode", "false");
  for (const step of steps) await s.agent(step);
  expect(await s.guard.commit("m")).toMatchObject({ paths: ["f"], skipped: [] });
  expect([s.repo.git("ls-tree", "--format=%(objectmode)", "HEAD"), s.repo.status()]).toEqual([
    "100755\n",
    [],
  ]);
});

test("the agent's line stays its own when a formatter happens to return to what the person staged", async () => {
  const s = scene({ f: lines("a b") });
  await s.agent({ f: lines("a A(1); b") });
  s.repo.write({ f: lines("a A(1); P(1); b") });
  s.repo.git("add", "f");
  for (const words of ["a A(1) P(1) b", "a A(1); P(1); b"]) await s.agent({ f: lines(words) });
  await s.commit();
  expect(s.inHead("f")).toBe(lines("a A(1); b"));
});
