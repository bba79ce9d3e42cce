import { expect, test } from "vitest";
import { lines, type Scene, scene, sceneIn } from "./support/scene.js";

const BASE = lines("a b c d e f g h");

/** Three turns, and a line of the person's. */
async function threeTurns(): Promise<Scene> {
  const s = scene({ f: BASE });
  s.repo.sh("sed -i s/h/P/ f");
  for (const [label, command] of Object.entries({
    one: "sed -i s/a/A/ f; echo 1 > t1",
    two: "sed -i s/c/B/ f; echo 2 > t2",
    three: "sed -i s/e/C/ f",
  })) {
    await s.guard.checkpoint({ label, assistant: "claude:opus" });
    await s.agent(command);
  }
  return s;
}

const states = async ({ guard }: Scene): Promise<string[]> =>
  (await guard.history()).map(({ state }) => state);

test("history, show, blame and status tell the same story", async () => {
  const s = await threeTurns();
  expect(await s.guard.history({ paths: ["t2"] })).toEqual([
    {
      turn: 2,
      id: "agent",
      label: "two",
      assistant: "claude:opus",
      at: expect.any(Number),
      paths: ["f", "t2"],
      state: "uncommitted",
    },
  ]);
  expect(await s.guard.blame("f")).toMatchObject([
    { start: 1, end: 1, owner: "agent", id: "agent", turn: 1, label: "one" },
    { start: 3, turn: 2 },
    { start: 5, turn: 3 },
    { start: 8, end: 8, owner: "person" },
  ]);
  s.repo.git("add", "f", "t1");
  expect(await s.guard.status()).toMatchObject([
    {
      path: "f",
      change: "modified",
      owners: [{ id: "agent", turns: [1, 2, 3] }, { owner: "person" }],
      staged: ["agent", "person"],
      conflict: false,
    },
    { path: "t1", change: "added", untracked: false, staged: ["agent"] },
    { path: "t2", untracked: true, staged: [] },
  ]);
  await s.commit();
  expect((await s.guard.show(3)).patch).toMatch(/\n-e\n\+C\n/);
  expect(await states(s)).toEqual(["committed", "committed", "committed"]);
});

test("a middle turn is undone, and redone after later work", async () => {
  const s = await threeTurns();
  expect(await s.guard.undo({ turns: [2] })).toEqual({ status: "done", paths: ["f", "t2"], skipped: [] });
  expect([s.repo.read("f"), await states(s)]).toEqual([
    lines("A b c d C f g P"),
    ["uncommitted", "undone", "uncommitted"],
  ]);
  expect(await s.guard.undone()).toMatchObject([{ turn: 2, paths: ["f", "t2"] }]);
  await s.agent("sed -i s/g/D/ f");
  await s.commit();
  expect(await s.guard.redo()).toEqual({ status: "nothing" });
  expect(await s.guard.redo({ turns: [2] })).toMatchObject({ paths: ["f", "t2"] });
  expect([s.repo.read("f"), await s.commit()]).toEqual([lines("A b B d C f D P"), ["f", "t2"]]);
});

test("several turns go back all or nothing", async () => {
  const s = await threeTurns();
  s.repo.sh("sed -i s/B/Q/ f");
  expect(await s.guard.undo({ turns: [2, 3], explain: true })).toMatchObject({
    status: "conflict",
    details: { conflictLines: [{ path: "f", line: 3, kind: "lines", agent: "B\n", person: "Q\n" }] },
  });
  expect(s.repo.read("f")).toBe(lines("A b Q d C f g P"));
  expect(await s.guard.undo({ turns: [2, 3], skipConflicts: true })).toEqual({
    status: "done",
    paths: ["f", "t2"],
    skipped: ["f"],
  });
  expect(s.repo.read("f")).toBe(lines("A b Q d e f g P"));
  expect(await s.guard.undo()).toMatchObject({ paths: ["f", "t1"] });
});

test("what a commit of a turn, a path or a hunk leaves stays the agent's", async () => {
  const s = await threeTurns();
  expect(await s.commit({ turns: [2], paths: ["f"] })).toEqual(["f"]);
  const { hunks } = await s.guard.changes();
  expect(hunks).toMatchObject([
    { path: "f", line: 1, turns: [1], added: 1, removed: 1 },
    { line: 5, patch: "@@ -2,7 +2,7 @@\n b\n B\n d\n-e\n+C\n f\n g\n h\n" },
    { path: "t1" },
    { path: "t2" },
  ]);
  await s.commit({ hunks: [hunks[1]?.id ?? ""] });
  expect([s.inHead("f"), await states(s)]).toEqual([
    lines("a b B d C f g h"),
    ["committed", "partly-committed", "uncommitted"],
  ]);
  expect(await s.guard.undo({ hunks: [hunks[0]?.id ?? ""] })).toMatchObject({ paths: ["f"] });
  expect([s.repo.read("f"), await s.commit()]).toEqual([lines("a b B d C f g P"), ["t1", "t2"]]);
});

test("undo of a path takes the last turn that changed it, and leaves that turn's other files for the next", async () => {
  const s = await threeTurns();
  expect(await s.guard.undo({ paths: ["t2"] })).toMatchObject({ paths: ["t2"] });
  expect(await states(s)).toEqual(["uncommitted", "partly-undone", "uncommitted"]);
  for (const _ of [3, 2]) await s.guard.undo();
  expect(s.repo.read("f")).toBe(lines("A b c d e f g P"));
});

test("what the selection does not hold is an error, and nothing changes", async () => {
  const s = await threeTurns();
  const { guard } = s;
  const status = s.repo.sh("git status -s; cat f");
  await expect(guard.undo({ include: ["t1"] })).rejects.toMatchObject({
    code: "NOT_SELECTED",
    paths: ["t1"],
    turns: [1],
  });
  const calls = [
    () => guard.undo({ turns: [3], paths: ["t1"] }),
    () => guard.undo({ turns: [9] }),
    () => guard.commit("m", { paths: ["f", "typo"] }),
    () => guard.commit("m", { hunks: ["stale"] }),
    () => guard.restore("f", 99),
    () => guard.assign({ paths: ["typo"] }, "person"),
  ];
  for (const call of calls) await expect(call()).rejects.toMatchObject({ code: "NOT_SELECTED" });
  expect(await guard.commit("m", { include: ["typo"] })).toMatchObject({ status: "refused" });
  expect(s.repo.sh("git status -s; cat f")).toBe(status);
});

test("a conflict names its line, and the rest of the file stays in the diff and can be committed", async () => {
  const s = scene({ f: BASE });
  s.repo.write({ f: lines("a b P d e f g h"), notes: "P\n" });
  await s.agent({ f: lines("a b X A e f g B"), notes: "P\nA\n" });
  const { conflictLines, patch } = await s.guard.changes();
  expect(conflictLines).toMatchObject([
    { path: "f", line: 3, person: "P\n", agent: "X\nA\n" },
    { path: "notes", kind: "uncommitted-file", reason: expect.stringContaining("never committed") },
  ]);
  expect(patch).toMatch(/\n-h\n\+B\n/);
  expect(await s.guard.commit("m", { skipConflicts: true })).toMatchObject({
    paths: ["f"],
    skipped: ["f", "notes"],
  });
  expect(s.inHead("f")).toBe(lines("a b c d e f g B"));
});

test.each([
  ["the agent's", ":", "git checkout -q f; sed -i s/b/mine/ f"],
  ["a contested", "sed -i s/b/first/ f", "sed -i s/agent/mine/ f"],
])("a conflict clears when the person discards %s line and writes their own", async (_, before, after) => {
  const s = scene({ f: lines("a b c") });
  s.repo.sh(before);
  await s.agent({ f: lines("a agent c") });
  s.repo.sh(after);
  expect(await s.guard.commit("m")).toEqual({ status: "nothing" });
});

test("another agent's lines are that agent's, until all or adopt takes them in", async () => {
  const a = scene({ f: BASE });
  const b = sceneIn(a.repo, { id: "other" });
  await a.agent("sed -i s/a/A/ f");
  await b.agent("sed -i s/A/B/ f");
  expect(await a.guard.changes()).toMatchObject({ conflicts: ["f"], patch: "", hunks: [] });
  expect((await b.guard.changes()).conflictLines).toMatchObject([{ turn: 1, agent: "B\n", person: "A\n" }]);
  expect([await b.guard.personsWork({ all: true }), (await b.guard.changes({ all: true })).paths]).toEqual([
    [],
    ["f"],
  ]);
  await b.guard.adopt(["agent"]);
  expect(await b.guard.records()).toMatchObject([{ id: "other" }, { id: "agent", adoptedBy: "other" }]);
  await b.commit();
  for (const _ of [2, 1]) await b.guard.undo();
  expect([b.inHead("f"), b.repo.read("f")]).toEqual([BASE.replace("a", "B"), BASE]);
});

test("assign corrects an owner for commit and undo alike", async () => {
  const s = scene({ f: BASE, g: "g\n", h: "h\n" });
  s.repo.sh("sed -i s/a/P/ f; echo P >> h");
  await s.agent("echo A >> g");
  await s.guard.track(() => s.repo.sh("sed -i s/h/A/ f"), { writes: { kind: "check" } });
  expect(await s.guard.assign({ paths: ["f", "h"] }, "agent", { doubtfulOnly: true })).toEqual({
    status: "assigned",
    paths: ["f"],
  });
  await s.guard.assign({ paths: ["g"] }, "person");
  await s.guard.assign({ paths: ["h"] }, "agent");
  expect((await s.guard.changes()).paths).toEqual(["f", "h"]);
  await s.guard.undo();
  expect(s.repo.sh("cat f g h")).toBe(lines("P b c d e f g h g A h"));
});

test("restore brings back any version, and keeps the one that it replaces", async () => {
  const s = scene({ f: "base\n" });
  s.repo.write({ f: "mine\n" });
  await s.agent({ f: "agent\n" });
  s.repo.write({ f: "latest\n" });
  expect(await s.guard.versions("f")).toMatchObject([
    { size: 5 },
    { owner: "person" },
    { version: 3, turn: 1 },
    { current: true },
  ]);
  for (const [version, text] of [
    [2, "mine\n"],
    [4, "latest\n"],
    [1, "base\n"],
  ] as const)
    expect([await s.guard.restore("f", version), s.repo.read("f")]).toEqual([{ status: "restored" }, text]);
});

test("a stash entry is the agent's only if it can hold nothing of the person's", async () => {
  const s = scene({ f: "f\n", g: "g\n" });
  await s.agent("echo A >> f; git stash -q");
  s.repo.write({ g: "P\n" });
  await s.agent("git stash -q");
  s.repo.sh("echo Q > g; git stash -q");
  expect((await s.guard.stashes()).map(({ owner }) => owner)).toEqual(["person", "person", "agent"]);
});

test.each([
  ["true", "Assisted-by: claude:opus\n"],
  ["Made-with: a model", "Made-with: a model\n"],
  ["false", ""],
])("handrail.trailer = %s", async (setting, trailer) => {
  const s = scene({ f: "f\n" });
  s.repo.git("config", "handrail.trailer", setting);
  await s.guard.checkpoint({ assistant: "claude:opus" });
  await s.tool({ f: "A\n" });
  await s.commit();
  expect(s.repo.git("log", "-1", "--format=%(trailers)")).toBe(`${trailer}\n`);
});

test("a line that an undo skipped is taken back by the next, once its conflict has gone", async () => {
  const s = scene({ f: BASE });
  for (const command of ["sed -i 's/a/A/; s/h/H/' f", "sed -i s/A/B/ f"]) {
    await s.guard.checkpoint();
    await s.agent(command);
  }
  await s.guard.undo({ turns: [1], skipConflicts: true });
  for (const _ of [2, 1]) await s.guard.undo();
  expect(s.repo.read("f")).toBe(BASE);
});
