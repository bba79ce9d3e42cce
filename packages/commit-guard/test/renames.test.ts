import { expect, test } from "vitest";
import { lines, scene } from "./support/scene.js";

const BASE = lines("one two three four five six seven eight");
const edited = (word: string): string => BASE.replace("two", word);

test.each(["mv f g", "git mv f g"])(
  "the agent's `%s` is committed and undone without the person's line",
  async (move) => {
    const s = scene({ f: BASE });
    s.repo.write({ f: edited("mine") });
    await s.agent(`${move}; echo added >> g`);
    expect(await s.guard.undo()).toMatchObject({ status: "done", paths: ["f", "g"] });
    expect([s.repo.read("f"), s.repo.status()]).toEqual([edited("mine"), [" M f"]]);
    await s.guard.redo();
    expect(await s.commit()).toEqual(["f", "g"]);
    expect([s.inHead("g"), s.repo.status()]).toEqual([`${BASE}added\n`, [" M g"]]);
  },
);

test("undo moves a file back with what the person has written in it since", async () => {
  const s = scene({ f: BASE });
  await s.agent("mv f g");
  s.repo.write({ g: edited("mine") });
  expect(await s.guard.undo()).toEqual({ status: "done", paths: ["f", "g"], skipped: [] });
  expect([s.repo.read("f"), s.repo.status()]).toEqual([edited("mine"), [" M f"]]);
});

test.each([
  ["mv f g", "f", [" D f", "?? g"]],
  ["git mv f g", "f", ["D  f", "A  g"]],
  ["git mv f g; git commit -qm moved", "g", []],
])("the agent's edit follows the person's `%s`", async (move, path, status) => {
  const s = scene({ f: BASE });
  await s.agent({ f: edited("agent") });
  s.repo.sh(move);
  expect(await s.commit()).toEqual([path]);
  expect([s.inHead(path), s.repo.status()]).toEqual([edited("agent"), status]);
  expect(await s.guard.undo()).toEqual({ status: "done", paths: ["g"], skipped: [] });
  expect([s.repo.read("g"), s.repo.exists("f")]).toEqual([BASE, false]);
});

test("a tool edits a file that the person has renamed and not committed", async () => {
  const s = scene({ f: BASE });
  s.repo.sh("mv f g");
  await s.tool({ g: edited("agent") });
  expect(await s.commit()).toEqual(["f"]);
  expect([s.inHead("f"), s.repo.status()]).toEqual([edited("agent"), [" D f", "?? g"]]);
});

test("a committed turn is undone in the file that a later commit renamed", async () => {
  const s = scene({ f: BASE });
  await s.agent({ f: edited("agent") });
  await s.commit();
  await s.agent("true");
  s.repo.sh("git mv f g; git commit -qm moved");
  expect(await s.guard.undo()).toEqual({ status: "done", paths: ["g"], skipped: [] });
  expect(s.repo.read("g")).toBe(BASE);
});

test.each([
  ["rm tracked", ["tracked"]],
  ["mv tracked moved", ["moved", "tracked"]],
  ["mkdir d; mv untracked d/moved", ["d/moved", "untracked"]],
])("a file over the limit comes back after `%s`", async (command, paths) => {
  const s = scene({ tracked: "t\n".repeat(2000) }, { maxFileBytes: 1000 });
  s.repo.write({ untracked: "u\n".repeat(3000) });
  await s.agent(command);
  expect(await s.guard.undo()).toEqual({ status: "done", paths, skipped: [] });
  expect([s.repo.status(), s.repo.read("untracked").length]).toEqual([["?? untracked"], 6000]);
});

test("an edit that is redone without the later rename is the agent's", async () => {
  const s = scene({ f: BASE });
  await s.agent("echo added >> f");
  await s.guard.checkpoint();
  await s.agent("git mv f g");
  await s.guard.undo({ turns: [1, 2] });
  await s.guard.redo({ turns: [1] });
  expect([await s.commit(), s.inHead("f")]).toEqual([["f"], `${BASE}added\n`]);
});

test("a tool's edit follows a rename that the person commits before git was ever asked", async () => {
  const s = scene({ f: BASE });
  await s.tool({ f: edited("agent") });
  s.repo.sh("git stash -q; git mv f g; git commit -qm moved; git stash pop -q");
  expect([await s.commit(), s.inHead("g")]).toEqual([["g"], edited("agent")]);
});
