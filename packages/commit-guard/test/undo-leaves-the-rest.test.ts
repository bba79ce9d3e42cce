import { expect, test } from "vitest";
import { lines, scene } from "./support/scene.js";

const BASE = lines("a b c d e f g h");

test("undo leaves the lines that a step popped, and puts the stash entry back", async () => {
  const s = scene({ f: BASE, g: "g\n" });
  s.repo.sh("sed -i s/a/mine/ f; echo notes > notes; git stash push -qu -m 'half done'");
  const stash = s.repo.git("stash", "list", "--format=%H %gs");
  await s.agent("git stash pop -q; echo A >> g; sed -i s/h/A/ f");
  expect(await s.guard.undo({ explain: true })).toMatchObject({
    paths: ["f", "g"],
    details: { stashes: ["On main: half done"] },
  });
  expect([s.repo.read("f"), s.repo.status()]).toEqual([BASE.replace("a", "mine"), [" M f", "?? notes"]]);
  expect(s.repo.git("stash", "list", "--format=%H %gs")).toBe(stash);
  expect(await s.guard.undo()).toEqual({ status: "nothing" });
});

test("an entry deep in the stash is the person's too, and one that a step drops comes back in its place", async () => {
  const s = scene({ f: BASE, g: "g\n" });
  s.repo.sh("sed -i s/a/mine/ f; git stash -q; for n in $(seq 11); do echo $n > g; git stash -q; done");
  const list = s.repo.git("stash", "list", "--format=%H %gs");
  await s.agent("git stash apply -q 'stash@{11}'; git stash drop -q 'stash@{2}'");
  expect(await s.guard.commit("m")).toEqual({ status: "nothing" });
  expect(await s.guard.undo()).toEqual({ status: "done", paths: [], skipped: [] });
  expect(s.repo.git("stash", "list", "--format=%H %gs")).toBe(list);
});

test("a step that rewrites a line which it has just popped is a conflict, and its undo gives the line back", async () => {
  const s = scene({ f: BASE });
  s.repo.sh("sed -i 's/a/mine\\nours/' f; git stash -q");
  await s.agent("git stash pop -q; sed -i s/ours/agent/ f");
  expect(await s.guard.commit("m")).toEqual({ status: "conflict", paths: ["f"] });
  await s.guard.undo();
  expect(s.repo.read("f")).toBe(BASE.replace("a", "mine\nours"));
});

test.each(["git add f; echo unstaged >> f", "git stash -q"])(
  "the agent's line is its own although the person has the same in another place (`%s`)",
  async (park) => {
    const fn = (name: string, check = ""): string => `function ${name}() {\n${check}  ${name}Work();\n}\n`;
    const check = "  checkAuth(user);\n";
    const s = scene({ f: fn("a") + fn("b") });
    s.repo.write({ f: fn("a", check) + fn("b") });
    s.repo.sh(park);
    await s.agent({ f: s.repo.read("f").replace(fn("b"), fn("b", check)) });
    await s.commit();
    expect(s.inHead("f")).toBe(fn("a") + fn("b", check));
  },
);

test("what a merge brought over three steps is nobody's", async () => {
  const s = scene({ f: BASE, g: "g\n" });
  s.repo.sh("git switch -qc other; sed -i 's/a/O/; s/h/O2/' f; echo o > o; git add .; git commit -qm o");
  s.repo.sh("git switch -q main; sed -i s/a/M/ f; git commit -qam m");
  await s.agent("git merge other || true");
  await s.agent({ f: lines("R b c d e f g O2") });
  expect(await s.guard.status()).toMatchObject([
    { path: "f", brought: true },
    { path: "o", brought: true },
  ]);
  await s.agent("git add f; git commit -q --no-edit; echo A >> g");
  expect(await s.guard.previewUndo()).toMatchObject({ paths: ["g"] });
  expect(await s.guard.undo()).toEqual({ status: "done", paths: ["g"], skipped: [] });
  expect([s.repo.read("f"), s.repo.status()]).toEqual([lines("R b c d e f g O2"), []]);
});

test.each([
  { uncertain: true },
  { writes: { kind: "anything" }, command: "./generate" },
  { writes: { kind: "check" } },
] as const)("a file that the person writes and commits during a step (%j) is not undone", async (options) => {
  const s = scene({ f: "f\n" });
  await s.tool({ f: "A\n" });
  await s.guard.track(() => s.repo.sh("echo mine > mine; git add mine; git commit -qm mine"), options);
  expect(await s.guard.undo()).toEqual({ status: "done", paths: ["f"], skipped: [] });
  expect([s.repo.read("mine"), await s.guard.isAgentsCommit("HEAD")]).toEqual(["mine\n", false]);
});

test("without a reflog, undo takes back the turn that edited and committed, and no earlier one", async () => {
  const s = scene({ f: "f\n", g: "g\n" });
  s.repo.sh("git config core.logAllRefUpdates false; rm -r .git/logs");
  await s.agent({ f: "A\n" });
  await s.guard.checkpoint();
  await s.agent("echo B > g; git commit -qm own g");
  expect(await s.guard.undo()).toEqual({ status: "done", paths: ["g"], skipped: [] });
  expect([s.repo.read("f"), await s.guard.isAgentsCommit("HEAD")]).toEqual(["A\n", true]);
});

test.each([
  ["skip-worktree", "S"],
  ["assume-unchanged", "h"],
])("a file that %s hides keeps its flag and its secret", async (flag, letter) => {
  for (const version of [2, 4]) {
    const s = scene({ "d/a": "a\n", "d/conf": lines("password= b c") });
    s.repo.sh(
      `git update-index --index-version ${version}; git update-index --${flag} d/conf; sed -i s/=/=mine/ d/conf`,
    );
    await s.agent("echo A >> d/conf");
    await s.commit();
    expect([s.inHead("d/conf"), s.repo.git("ls-files", "-v", "d/conf")]).toEqual([
      lines("password= b c A"),
      `${letter} d/conf\n`,
    ]);
    await s.agent(`git update-index --no-${flag} d/conf`);
    expect(await s.guard.commit("m")).toEqual({ status: "nothing" });
  }
});

test("a turn that the person has stashed is not spent by an undo", async () => {
  const s = scene({ f: "f\n", g: "g\n" });
  await s.agent({ g: "first\n" });
  await s.commit();
  await s.guard.checkpoint();
  await s.agent({ f: "second\n" });
  s.repo.git("stash");
  for (const _ of [1, 2])
    expect(await s.guard.undo({ explain: true })).toMatchObject({
      status: "nothing",
      details: { note: expect.stringContaining("stash") },
    });
  s.repo.git("stash", "pop");
  expect(await s.guard.undo()).toMatchObject({ paths: ["f"] });
});

test("with a folder in a file's way, undo changes nothing, the index included", async () => {
  const s = scene({ f: "f\n", g: "g\n" });
  s.repo.sh("echo staged > f; git add f");
  await s.agent("git reset -q --hard; rm g");
  s.repo.write({ "g/mine": "mine\n" });
  expect(await s.guard.undo()).toEqual({ status: "conflict", paths: ["g"] });
  expect([s.inIndex("f"), s.repo.read("f")]).toEqual(["f\n", "f\n"]);
  s.repo.sh("rm -r g");
  expect(await s.guard.undo()).toMatchObject({ status: "done", paths: ["f", "g"] });
});

test("undo unstages what the turn staged, and leaves the person's empty folder", async () => {
  const s = scene({ f: "f\n", old: "old\n" });
  s.repo.sh("mkdir -m 700 logs");
  await s.agent("echo A >> f; echo n > logs/new; git rm -q old; git add -A");
  await s.guard.undo();
  expect([s.repo.status(), s.repo.sh("stat -c %a logs")]).toEqual([[], "700\n"]);
});

test("redo keeps a step's doubt", async () => {
  const s = scene({ f: "f\n" });
  await s.guard.track(() => s.repo.write({ f: "A\n" }), { uncertain: true });
  await s.guard.undo();
  await s.guard.redo();
  expect((await s.guard.changes()).uncertain).toBe(true);
});

test.each([
  ["stash and pop", "git stash -q", "git stash pop -q"],
  ["commit and reset", "git commit -qam wip", "git reset -q HEAD~"],
  ["rebase", "git commit -qam wip; git rebase -q other", "git reset -q HEAD~"],
  [
    "branch",
    "git switch -qc wip; git commit -qam wip; git switch -q main",
    "git switch -q wip; git reset -q HEAD~",
  ],
])("owners survive the person's %s, with a step in between", async (_, away, back) => {
  const s = scene({ f: BASE });
  s.repo.sh("git switch -qc other; sed -i s/d/O/ f; git commit -qam o; git switch -q main; sed -i s/a/P/ f");
  await s.agent("sed -i s/h/A/ f");
  s.repo.sh(away);
  await s.agent("true");
  s.repo.sh(back);
  await s.commit();
  expect(s.inHead("f").replace("O", "d")).toBe(lines("a b c d e f g A"));
  await s.guard.undo();
  expect(s.repo.read("f").replace("O", "d")).toBe(lines("P b c d e f g h"));
});

test("the person commits a tool's edit before git was ever asked, and its reversal is the agent's", async () => {
  const s = scene({ f: BASE });
  await s.tool({ f: lines("a b c d e f g A"), new: "n\n" });
  s.repo.commit("By hand");
  await s.guard.undo();
  expect(await s.commit()).toEqual(["f", "new"]);
  expect(s.inHead("f")).toBe(BASE);
});

test("a question changes no later answer, and logs nothing", async () => {
  const s = scene({ f: BASE });
  await s.agent("sed -i s/h/A/ f");
  await s.guard.begin();
  await s.guard.checkpoint();
  s.repo.git("stash");
  const log = s.repo.read(".git/handrail/commit-guard/log.jsonl");
  const { guard } = s;
  await Promise.all([
    guard.changes(),
    guard.previewUndo(),
    guard.history(),
    guard.status(),
    guard.blame("f"),
    guard.versions("f"),
  ]);
  expect(s.repo.read(".git/handrail/commit-guard/log.jsonl")).toBe(log);
});

test("a hidden file that a step deletes comes back with the person's secret", async () => {
  const s = scene({ conf: "password=\n" });
  s.repo.sh("git update-index --skip-worktree conf; echo password=mine > conf");
  await s.agent("rm conf");
  await s.guard.undo();
  expect(s.repo.read("conf")).toBe("password=mine\n");
});

test("what the person stages during an edit stays staged", async () => {
  const s = scene({ f: BASE });
  s.repo.sh("sed -i s/a/P/ f");
  await s.guard.track(() => s.repo.sh("git add f; sed -i s/h/A/ f"), {
    writes: { kind: "only", paths: ["f"] },
    command: "sed -i s/h/A/ f",
  });
  await s.guard.undo();
  expect(s.repo.status()).toEqual(["M  f"]);
});

test.each([
  ["a new file", "echo mine > mine; git add mine; git commit -qm mine", "mine", []],
  ["a file beside the agent's edit", "echo A > f; echo mine > g; git commit -qm mine g", "g", ["f"]],
])(
  "%s that is written and committed during a step of unknown kind is undone only by name",
  async (_, command, path, paths) => {
    const s = scene({ f: "f\n", g: "g\n" });
    await s.agent(command);
    expect(await s.guard.undo()).toEqual({ status: "done", paths, skipped: [path] });
    expect(s.repo.read(path)).toBe("mine\n");
    expect(await s.guard.undo({ paths: [path] })).toMatchObject({ paths: [path] });
  },
);
