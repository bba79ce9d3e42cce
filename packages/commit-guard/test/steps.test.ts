import { expect, test } from "vitest";
import { GitCommitGuard } from "../src/index.js";
import { scene } from "./support/scene.js";

test("a step returns its action's value and reports its paths", async () => {
  const s = scene({ f: "f\n" });
  const changed: string[] = [];
  const onChanged = (paths: string[]): number => changed.push(...paths);
  expect(await s.guard.track(() => s.repo.sh("touch f; echo A > g; echo value"), { onChanged })).toBe(
    "value\n",
  );
  expect(changed).toEqual(["g"]);
});

test("what a step changed before it threw, or was aborted, is the agent's", async () => {
  const s = scene({ f: "f\n" });
  const controller = new AbortController();
  const failure = new Error("The tool failed.");
  const action = (): never => {
    s.repo.write({ f: "A\n" });
    controller.abort();
    throw failure;
  };
  await expect(s.guard.track(action, { signal: controller.signal })).rejects.toBe(failure);
  expect(await s.commit()).toEqual(["f"]);
});

test.each([
  [
    ["f", "d"],
    ["d/new", "f"],
  ],
  [
    ["f", "fresh"],
    ["f", "fresh/new"],
  ],
  [[], []],
])("paths %j narrow a step to %j", async (paths, expected) => {
  const s = scene({ f: "f\n", g: "g\n", "d/x": "x\n" });
  await s.guard.track(() => s.repo.write({ f: "1\n", g: "2\n", "d/new": "3\n", "fresh/new": "4\n" }), {
    paths,
  });
  expect((await s.guard.changes()).paths).toEqual(expected);
});

test("edits of the same size and time are noticed", async () => {
  const s = scene({ f: "f\n" });
  s.repo.sh("echo 1 > notes; touch -d @1000 notes");
  for (const n of [2, 3]) {
    await s.agent("true");
    await s.guard.checkpoint();
    await s.agent(`echo ${n} > notes; touch -d @1000 notes`);
  }
  await s.guard.undo();
  expect(s.repo.read("notes")).toBe("2\n");
});

test("what is left out, and a state folder in the workspace, are never the agent's work", async () => {
  const { repo } = scene({ f: "f\n" });
  const guard = new GitCommitGuard(repo.dir, { leaveOut: [".app"], stateDir: repo.path("state") });
  await guard.track(() => repo.write({ f: "A\n", ".app/session": "x\n" }));
  expect((await guard.changes()).paths).toEqual(["f"]);
  expect([await guard.personsWork(), repo.status()]).toEqual([[], [" M f", "?? .app/session"]]);
});

test("an uncertain step is flagged until it is committed", async () => {
  const s = scene({ f: "f\n" });
  await s.guard.track(() => s.repo.write({ f: "A\n" }), { uncertain: true });
  expect([await s.guard.changes(), await s.guard.previewUndo()]).toMatchObject([
    { uncertain: true },
    { uncertain: true },
  ]);
  await s.commit();
  await s.agent({ f: "B\n" });
  expect((await s.guard.changes()).uncertain).toBe(false);
});

test("bad arguments are named before anything happens", async () => {
  const { repo, guard } = scene({ f: "f\n" });
  expect(() => new GitCommitGuard("")).toThrow(/^workspace/);
  expect(() => new GitCommitGuard(repo.dir, { maxFileBytes: -1 })).toThrow(/^maxFileBytes/);
  await expect(guard.track("ls" as never)).rejects.toThrow(/^action/);
  await expect(guard.begin({ paths: "f" as never })).rejects.toThrow(/^paths/);
  await expect(guard.commit(" ")).rejects.toThrow(/^message/);
  await expect(guard.commit("m", { include: ["../x"] })).rejects.toThrow(/^include/);
  await expect(guard.undo({ timeoutMs: Number.NaN })).rejects.toThrow(/^timeoutMs/);
  expect(repo.exists(".git/handrail")).toBe(false);
});
