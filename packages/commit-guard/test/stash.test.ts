import { expect, test } from "vitest";
import { lines, scene } from "./support/scene.js";

const BASE = lines("a b c d e f g h");

test.each([
  [
    "in one step",
    ["git stash -u; sed -i s/h/A/ f; git commit -qam x; git stash pop; git reset -q HEAD~; echo B >> f"],
    false,
  ],
  ["in separate steps", ["sed -i s/h/A/ f", "git stash -u", "true", "git stash pop"], true],
  ["around an edit", ["git stash -u", "sed -i s/h/A/ f; git add f", "git stash pop"], true],
  ["with an edit after the pop", ["git stash -u", "git stash pop; sed -i s/h/A/ f"], true],
  ["through a backup", ["cp f .git/f; git checkout f", "cp .git/f f; sed -i s/h/A/ f"], true],
])("the person's work stays theirs when the agent stashes and pops %s", async (_, steps, onlyA) => {
  const s = scene({ f: BASE });
  s.repo.write({ f: lines("P b d e f g h"), notes: "mine\n" });
  for (const step of steps) {
    await s.agent(step);
    await s.guard.changes();
  }
  expect(await s.commit()).toEqual(["f"]);
  expect(s.inHead("f")).toBe(lines(`a b c d e f g A${onlyA ? "" : " B"}`));
});

test("the pop comes after a commit", async () => {
  const s = scene({ f: BASE });
  s.repo.sh("sed -i s/a/P/ f; echo mine > notes");
  await s.agent("git stash -u");
  await s.agent("sed -i s/h/A/ f");
  await s.commit();
  await s.guard.changes();
  await s.agent("git stash pop");
  expect(await s.guard.commit("m")).toEqual({ status: "nothing" });
});

test.each(["pop", "apply"])(
  "the agent runs `git stash %s` on a stash that the person made earlier",
  async (verb) => {
    const s = scene({ f: BASE });
    s.repo.sh("sed -i s/a/P/ f; echo mine > notes; git stash -u");
    await s.agent(`git stash ${verb}; sed -i s/h/A/ f`);
    s.repo.git("gc", "-q", "--prune=now");
    expect(await s.commit()).toEqual(["f"]);
    expect(s.inHead("f")).toBe(lines("a b c d e f g A"));
  },
);

test("a deletion in the person's stash stays theirs", async () => {
  const s = scene({ f: BASE, g: "g\n" });
  s.repo.sh("rm g; sed -i /c/d f; git stash");
  await s.agent("git stash pop; echo A >> f");
  expect(await s.commit()).toEqual(["f"]);
  expect(s.inHead("f")).toBe(`${BASE}A\n`);
});

test("so does one in a stash that the agent applies and keeps", async () => {
  const s = scene({ f: BASE, g: "g\n", h: "h\n" });
  s.repo.sh("rm g; echo P >> h; git stash");
  await s.agent("git stash apply; echo A >> f");
  expect(await s.commit()).toEqual(["f"]);
});

test("the agent's work stays its own through the person's stash", async () => {
  const s = scene({ f: BASE });
  await s.agent("sed -i s/h/A/ f");
  s.repo.git("stash");
  expect(await s.guard.commit("m")).toEqual({ status: "nothing" });
  s.repo.git("stash", "pop");
  expect(await s.commit()).toEqual(["f"]);
});

test("the agent's own edit, stashed in the step that made it, is still its own", async () => {
  const s = scene({ f: BASE });
  await s.agent("sed -i s/h/Agent/ f; git stash");
  await s.agent("git stash pop");
  expect(await s.commit()).toEqual(["f"]);
});

test.each([
  ["git stash", "git stash pop; sed -i s/h/A/ f"],
  ["true", "git stash; git stash pop; sed -i s/h/A/ f"],
])("the person's mode stays theirs through the agent's own stash: %s, %s", async (...steps) => {
  const s = scene({ f: BASE });
  s.repo.sh("chmod +x f");
  for (const step of steps) {
    await s.agent(step);
    await s.guard.changes();
  }
  expect(await s.commit()).toEqual(["f"]);
  expect(s.repo.git("ls-tree", "--format=%(objectmode)", "HEAD")).toBe("100644\n");
});

test.each([
  ["pop", "true", []],
  ["apply", "echo P >> text", []],
  ["apply", "true", ["f", "gone", "script"]],
])(
  "stashed modes and deletions are not committed after `git stash %s` (with `%s`)",
  async (verb, more, unclaimed) => {
    const s = scene({ f: BASE, gone: "gone\n", script: "script\n", text: "text\n" });
    s.repo.sh(`chmod +x f script; rm gone; ${more}; git stash`);
    await s.agent(`git stash ${verb}; sed -i s/h/A/ f`);
    expect(await s.guard.commit("m")).toMatchObject({ paths: ["f"], unclaimed });
    expect(s.repo.git("show", "--summary", "--format=")).toBe("");
  },
);

test("a stash that was not applied takes no deletion or mode from the agent", async () => {
  const s = scene({ f: BASE, gone: "gone\n", text: "text\n" });
  s.repo.sh("chmod +x f; rm gone; echo P >> text; git stash");
  await s.agent("chmod +x f; rm gone");
  expect(await s.commit()).toEqual(["f", "gone"]);
});

test("a conflict outlasts the agent's own stash and pop, and each line keeps its turn", async () => {
  const s = scene({ f: BASE });
  s.repo.sh("sed -i s/a/mine/ f");
  await s.agent("sed -i 's/mine/both/; s/h/agent/' f");
  await s.guard.checkpoint();
  for (const step of ["git stash -q", "git stash pop -q"]) await s.agent(step);
  expect(await s.guard.changes()).toMatchObject({ conflicts: ["f"], hunks: [{ turns: [1] }] });
});

test.each(["person", "agent"])(
  "owners survive when the %s pops the stash and formats in one go",
  async (by) => {
    const s = scene({ "f.js": BASE });
    s.repo.sh("sed -i '1a mine(first,1)' f.js");
    await s.agent("sed -i '$a added(second,2)' f.js");
    s.repo.git("stash");
    await s.agent("true");
    const command = "git stash pop -q; sed -i 's/(/(\\n  /; s/,/, /' f.js";
    await (by === "person" ? s.repo.sh(command) : s.agent(command));
    await s.commit();
    expect(s.inHead("f.js")).toBe(`${BASE}added(\n  second, 2)\n`);
  },
);

test("a committed line is redone after a stash whose pop only a file tool saw, with a new line in its place", async () => {
  const s = scene({ f: lines("a b") });
  await s.agent({ f: lines("a b A") });
  await s.commit();
  await s.guard.undo();
  s.repo.sh("echo mine >> f; git stash -q");
  await s.agent({ other: "other\n" });
  s.repo.git("stash", "pop");
  await s.tool({ f: lines("B a b mine") });
  await s.guard.redo({ turns: [1] });
  expect(s.repo.read("f")).toBe(lines("B a b A mine"));
});
