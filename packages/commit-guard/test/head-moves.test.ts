import { expect, test } from "vitest";
import { lines, scene } from "./support/scene.js";

const BASE = lines("a b c d e f g h");

function withBranch(): ReturnType<typeof scene> {
  const s = scene({ f: BASE });
  s.repo.sh(
    "git switch -qc other; sed -i s/d/O/ f; echo o > o; git add .; git commit -qm other; git switch -q main",
  );
  return s;
}

test.each(["git switch -q other", "git merge -q other", "git reset -q --hard other"])(
  "`%s` is nobody's work",
  async (move) => {
    const s = withBranch();
    await s.agent(move);
    expect(await s.guard.commit("m")).toEqual({ status: "nothing" });
    expect(await s.guard.undo()).toEqual({ status: "nothing" });
  },
);

test("a pull and an edit in one step, in a file that the person has changed", async () => {
  const s = withBranch();
  s.repo.sh("sed -i s/a/P/ f");
  await s.agent("git merge -q --autostash other; sed -i s/h/A/ f");
  await s.commit();
  expect(s.inHead("f")).toBe(lines("a b c O e f g A"));
  expect(await s.guard.undo()).toMatchObject({ status: "done", paths: ["f"] });
  expect(s.repo.read("f")).toBe(lines("P b c O e f g h"));
});

test("the agent changes the very line that it pulled", async () => {
  const s = withBranch();
  await s.agent("git merge -q other; sed -i s/O/A/ f");
  await s.commit();
  expect(s.inHead("f")).toBe(lines("a b c A e f g h"));
});

test("the person switches branch and carries the agent's lines along", async () => {
  const s = withBranch();
  await s.agent("sed -i s/h/A/ f");
  s.repo.sh("git stash -q; git switch -q other; git stash pop -q");
  await s.commit();
  expect([s.repo.git("show", "other:f"), s.repo.git("show", "main:f")]).toEqual([
    lines("a b c O e f g A"),
    BASE,
  ]);
});

test("the person commits the agent's lines, and then changes them", async () => {
  const s = scene({ f: BASE });
  await s.agent("sed -i s/a/A/ f; echo n > new");
  s.repo.sh("sed -i s/b/P/ f; git commit -qam mine; sed -i s/A/Q/ f");
  expect(await s.commit()).toEqual(["new"]);
  expect(s.inHead("f")).toBe(lines("A P c d e f g h"));
});

test("the agent commits by itself and goes on", async () => {
  const s = scene({ f: BASE });
  await s.agent("echo N >> f; git commit -qam own; sed -i s/N/N2/ f");
  await s.commit();
  expect([s.inHead("f"), s.repo.status()]).toEqual([`${BASE}N2\n`, []]);
});

test("lines that the agent's `git reset` uncommits do not become its own", async () => {
  const s = scene({ f: BASE });
  s.repo.commit("The person's", { f: lines("P b c d e f g h"), mine: "mine\n" });
  await s.agent("git reset -q HEAD~; sed -i s/h/A/ f");
  expect(await s.commit()).toEqual(["f"]);
  expect(s.inHead("f")).toBe(lines("a b c d e f g A"));
  await s.guard.undo();
  expect([s.repo.read("f"), s.repo.read("mine")]).toEqual([lines("P b c d e f g h"), "mine\n"]);
});

test("the record survives an amend and `git gc --prune=now`", async () => {
  const s = scene({ f: BASE, g: "g\n" });
  s.repo.sh("sed -i s/a/P/ f");
  await s.agent("sed -i s/h/A/ f; echo A >> g");
  s.repo.sh("git commit -q --amend -m other; git reflog expire --expire=now --all; git gc -q --prune=now");
  expect(await s.commit()).toEqual(["f", "g"]);
  expect(s.inHead("f")).toBe(lines("a b c d e f g A"));
  await s.guard.undo();
  expect([s.repo.read("f"), s.repo.read("g")]).toEqual([lines("P b c d e f g h"), "g\n"]);
});

test("a commit that the person makes while the hooks run is built upon, not reverted", async () => {
  const s = scene({ f: "f\n", g: "g\n" });
  await s.agent({ f: "A\n" });
  s.repo.write({ g: "P\n" });
  s.hook("pre-commit", "rm $0; unset GIT_INDEX_FILE; git commit -qm mine g");
  await s.commit();
  expect([s.inHead("f"), s.inHead("g"), s.repo.status()]).toEqual(["A\n", "P\n", []]);
});
