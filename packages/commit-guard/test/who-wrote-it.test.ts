import { statSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { gitShim, tmpWorkspace, waitFor } from "@handrail/testkit";
import { afterEach, expect, test, vi } from "vitest";
import { GitCommitGuard, type Holder } from "../src/index.js";
import { runGuard } from "./support/child.js";
import { lines, type Scene, scene, sceneIn } from "./support/scene.js";

const ANYTHING = { writes: { kind: "anything" }, command: "./generate" } as const;

afterEach(() => void vi.useRealTimers());

/** Lets the guard's clock say that a step took so long. */
function pass(ms: number): void {
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + ms });
}

/** Runs a command whose length is not the machine's to decide. */
function command(s: Scene, ms: number, work: () => unknown, options: object = ANYTHING): Promise<unknown> {
  pass(0);
  return s.guard.track(async () => [await work(), pass(ms)], options);
}

test("a read takes no snapshot, and what is saved during it is the person's", async () => {
  const s = scene({ f: "f\n" });
  await s.guard.track(() => s.repo.write({ f: "P\n" }), {
    writes: { kind: "only", paths: ["/elsewhere/x"] },
  });
  expect(s.repo.exists(".git/handrail")).toBe(false);
  expect(await s.guard.changes()).toMatchObject({ paths: [], unclaimed: [] });
  expect(await s.guard.isRecorded()).toBe(false);
});

test.each([
  [{ kind: "only", paths: ["f"] }, 5000, { paths: ["f"], unclaimed: [], presumed: [] }],
  [{ kind: "check", paths: ["f"] }, 10, { paths: ["f"], unclaimed: ["g"], presumed: [] }],
  [{ kind: "anything", paths: ["f"] }, 10, { paths: ["f", "g"], presumed: [], uncertain: false }],
  [
    { kind: "anything", paths: ["f"] },
    1000,
    { paths: ["f", "g"], presumed: [{ path: "g", turn: 1, command: "run" }], uncertain: true },
  ],
  [undefined, 5000, { paths: ["f", "g"], presumed: [], uncertain: false }],
])("a command that writes %j and takes %i ms", async (writes, ms, changes) => {
  const s = scene({ f: "f\n", g: "g\n" });
  await command(s, ms, () => s.repo.write({ f: "A\n", g: "?\n" }), { writes, command: "run" });
  expect(await s.guard.changes()).toMatchObject(changes);
});

test.each([
  [-60_000, []],
  [60_000, [{ path: "f" }]],
])(
  "a file that a command writes first, and that last changed %i ms after its start",
  async (ms, presumed) => {
    const s = scene({ f: "f\n", g: "g\n" });
    pass(-ms);
    const writes = { kind: "check", paths: ["f", "g"], early: ["f"] } as const;
    await s.guard.track(() => s.repo.write({ f: "A\n", g: "A\n" }), { writes });
    expect(await s.guard.changes()).toMatchObject({ paths: ["f", "g"], presumed });
  },
);

test("beside a background command, its files are no step's and the rest is presumed", async () => {
  const s = scene({ f: "f\n" });
  await command(s, 10, () => s.repo.write({ f: "A\n", log: "x\n" }), {
    ...ANYTHING,
    alongside: { paths: ["log"] },
  });
  expect(await s.guard.changes()).toMatchObject({ paths: ["f"], presumed: [{ path: "f" }] });
});

test("what was saved before the tool really started is the person's", async () => {
  const s = scene({ f: "f\n", g: "g\n", "d/gone": "x\n" });
  const step = await s.guard.begin(ANYTHING);
  s.repo.sh("echo P > g; echo P > new; rm d/gone");
  await waitFor("the prompt to last", () => Date.now() - statSync(s.repo.path("d")).ctimeMs > 60);
  const started = Date.now();
  s.repo.write({ f: "A\n" });
  expect(await s.guard.end(step, { durationMs: Date.now() - started })).toEqual({
    status: "ended",
    paths: ["f"],
  });
  expect(await s.commit()).toEqual(["f"]);
});

test.each([
  ["the file that it named", "f"],
  ["another file than it named", "other"],
])("a host's former content splits the edit of %s, with CRLF given as LF", async (_, named) => {
  const crlf = (words: string): string => lines(words).replaceAll("\n", "\r\n");
  const s = scene({ f: crlf("a b c") });
  const step = await s.guard.begin({ paths: [named] });
  s.repo.write({ f: crlf("P b A") });
  await s.guard.end(step, { former: { [s.repo.path("f")]: lines("P b c") } });
  await s.commit();
  expect(s.inHead("f")).toBe(crlf("a b A"));
});

test("an editor's save during a command is the person's, in a file that the command writes too", async () => {
  const s = scene({ f: lines("a b c d") });
  await command(s, 5000, async () => {
    s.repo.write({ f: lines("A P c d"), notes: "mine\n" });
    await s.guard.saved("f", undefined, { former: lines("A b c d") });
    await s.guard.saved("notes");
    s.repo.write({ f: lines("A P c B"), late: "mine too\n" });
  });
  await s.guard.saved("late");
  expect(await s.commit()).toEqual(["f"]);
  expect(s.inHead("f")).toBe(lines("A b c B"));
});

test("a save of what a hook's tool wrote stays the agent's, unless the tool failed", async () => {
  const s = scene({ f: "f\n", g: "g\n" });
  for (const [path, failed] of [
    ["f", false],
    ["g", true],
  ] as const) {
    const step = await s.guard.begin({ paths: [path] });
    s.repo.write({ [path]: "new\n" });
    await s.guard.saved(path);
    await s.guard.end(step, { failed });
    await s.guard.saved(path);
  }
  expect(await s.commit()).toEqual(["f"]);
});

test("saved runs no git, and writes nothing where no agent is recorded", async () => {
  const s = scene({ f: "f\n" });
  expect(await new GitCommitGuard(tmpWorkspace()).saved("f")).toEqual({ status: "not-recorded" });
  expect([await s.guard.saved("f"), s.repo.exists(".git/handrail")]).toEqual([
    { status: "not-recorded" },
    false,
  ]);
  await s.tool({ f: "A\n" });
  const shim = gitShim();
  const status = await runGuard(s.repo, "x", `console.log((await guard.saved("f")).status);`, {
    env: { PATH: shim.PATH },
  });
  expect([status, shim.calls()]).toEqual(["recorded", []]);
});

test("a named step neither waits for another agent's command nor loses to it, and a command is told for whom it waits", async () => {
  const a = scene({ f: "f\n" });
  const b = sceneIn(a.repo, { id: "other" });
  let release: (() => void) | undefined;
  const tests = a.guard.track(() => new Promise<void>((resolve) => (release = resolve)), {
    writes: { kind: "check" },
    command: "npm test",
  });
  await waitFor("the tests to start", () => release);
  await b.tool({ f: "B\n" });
  await b.guard.track(() => b.repo.write({ g: "B\n" }), { writes: { kind: "only", paths: ["g"] } });
  const holders: Holder[] = [];
  const waiting = b.guard.track(() => delay(0), {
    ...ANYTHING,
    timeoutMs: 100,
    onWait: (holder) => holders.push(holder),
  });
  await expect(waiting).rejects.toMatchObject({
    code: "TIMEOUT",
    message: expect.stringContaining("npm test"),
  });
  expect(holders).toEqual([{ id: "agent", doing: "npm test", since: expect.any(Number) }]);
  release?.();
  await tests;
  expect(await a.guard.changes()).toMatchObject({ paths: [], unclaimed: [] });
  expect(await b.commit()).toEqual(["f", "g"]);
});

test("a step in the background outlives its turn", async () => {
  const s = scene({ f: "f\n" });
  const step = await s.guard.begin({ paths: ["f"], outlivesTurn: true });
  await s.guard.checkpoint({ label: "next" });
  s.repo.write({ f: "A\n" });
  await s.guard.end(step);
  expect(await s.guard.history()).toMatchObject([{ turn: 1, paths: ["f"] }]);
});

test("ignored data that a command names comes back, and what it does not name is reported", async () => {
  const s = scene({ ".gitignore": "*.db\ndata/\ncache/\n" });
  const rows = "row\n".repeat(50_000);
  s.repo.write({
    "dev.db": rows,
    "other.db": rows,
    "data/app.db": "app\n",
    "data/kept": "kept\n",
    "cache/x": "x\n",
  });
  const step = await s.guard.begin({
    writes: { kind: "anything", paths: ["data/app.db", "cache"], named: ["dev.db"] },
  });
  s.repo.sh("echo > dev.db; echo > other.db; rm -r data/app.db cache");
  const notKept = [{ path: "other.db", reason: expect.stringContaining("did not name") }];
  expect(await s.guard.end(step)).toEqual({
    status: "ended",
    paths: ["cache/x", "data/app.db", "dev.db", "other.db"],
    notKept,
  });
  expect(await s.guard.undo({ explain: true })).toMatchObject({
    paths: ["cache/x", "data/app.db", "dev.db"],
    details: { skipReasons: notKept },
  });
  expect([s.repo.read("dev.db") === rows, s.repo.read("data/app.db")]).toEqual([true, "app\n"]);
});

test("a step that deletes .git is reported at once, and nothing is written in its place", async () => {
  const s = scene({ f: "f\n" });
  await expect(s.agent("rm -rf .git")).rejects.toMatchObject({ code: "REPOSITORY_REMOVED" });
  expect(s.repo.exists(".git")).toBe(false);
});

test("files that are born while a step begins are no conflict", async () => {
  const s = scene({ f: "f\n" });
  const shim = gitShim(
    `case "$*" in *status*) git "$@"; status=$?; n=$(ls | wc -l); echo "made $n" > made-$n; sleep 0.05; exit $status;; esac`,
  );
  await runGuard(s.repo, "agent", "await guard.track(() => {});", { env: { PATH: shim.PATH } });
  expect(await s.guard.changes()).toMatchObject({ paths: ["made-1"], conflicts: [] });
});

test("a step that names the file wins over another agent's that names only its folder", async () => {
  const a = scene({ f: "f\n" });
  const b = sceneIn(a.repo, { id: "other" });
  const writes = { kind: "anything", paths: ["made", "made/a"] } as const;
  const making = await a.guard.begin({ writes, command: "mkdir -p made; ./generate > made/a" });
  a.repo.write({ "made/a": "A\n" });
  await b.tool({ "made/b": "B\n" });
  await a.guard.end(making);

  expect(await a.guard.changes()).toMatchObject({ paths: ["made/a"], unclaimed: [] });
  expect(await b.guard.changes()).toMatchObject({ paths: ["made/b"], unclaimed: [] });
});

test.each([
  ["a short unknown command", ANYTHING],
  ["a command that names the file", { writes: { kind: "only", paths: ["f"] }, command: "sed -i s/a/A/ f" }],
])("a save during %s is the person's though its report comes after the step", async (_, options) => {
  const s = scene({ f: lines("a b c") });
  await command(s, 10, () => s.repo.write({ f: lines("A b P") }), options);
  await s.guard.saved("f", lines("A b P"), { former: lines("A b c") });
  await s.commit();
  expect(s.inHead("f")).toBe(lines("A b c"));
});

test("a reported save is still the person's after its step has left the history", async () => {
  const s = scene({ f: lines("a b c"), g: "g\n" });
  await command(s, 10, async () => {
    s.repo.write({ f: lines("a b P"), g: "mine\n" });
    for (const path of ["f", "g"]) await s.guard.saved(path);
    s.repo.write({ f: lines("A b P") });
  });
  pass(31 * 24 * 60 * 60 * 1000);
  await s.agent("true");
  expect([await s.commit(), s.inHead("f")]).toEqual([["f"], lines("A b c")]);
});

test("undo does not bring back a stash entry that the person popped during a command of known writes", async () => {
  const s = scene({ f: "f\n", g: "g\n" });
  s.repo.sh("echo mine > g; git stash -q");
  const options = { writes: { kind: "only", paths: ["f"] }, command: "echo A > f" };
  await command(s, 10, () => s.repo.sh("echo A > f; git stash pop -q"), options);
  await s.guard.undo();
  expect([s.repo.git("stash", "list"), s.repo.read("f"), s.repo.read("g")]).toEqual(["", "f\n", "mine\n"]);
});

test("a file that the person makes during a command is theirs, though their editor says that it was empty", async () => {
  const s = scene({ f: "f\n" });
  await command(s, 10, async () => {
    s.repo.write({ f: "A\n", notes: "mine\n" });
    await s.guard.saved("notes", "mine\n", { former: "" });
  });
  expect([await s.commit(), s.repo.status()]).toEqual([["f"], ["?? notes"]]);
});
