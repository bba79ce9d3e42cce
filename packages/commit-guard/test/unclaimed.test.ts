import { expect, test } from "vitest";
import { runGuard, startGuard } from "./support/child.js";
import { lines, scene, sceneIn } from "./support/scene.js";

test("a step spans two processes, and a second end does nothing", async () => {
  const s = scene({ f: "f\n" });
  const stepId = await runGuard(s.repo, "agent", "console.log(await guard.begin());");
  s.repo.write({ f: "A\n" });
  expect((await s.guard.changes()).unclaimed).toEqual(["f"]);
  expect(await s.guard.end(stepId)).toEqual({ status: "ended", paths: ["f"] });
  s.repo.write({ g: "P\n" });
  expect(await s.guard.end(stepId)).toEqual({ status: "not-open" });
  expect(await s.guard.changes()).toMatchObject({ paths: ["f"], unclaimed: [] });
});

test("what a crashed step left is committed or undone only by name", async () => {
  const s = scene({ f: "f\n", g: "g\n" });
  const crash = `await guard.track(() => { for (const name of "fg") fs.writeFileSync(name, name + "?"); process.kill(process.pid, "SIGKILL"); });`;
  await startGuard(s.repo, "agent", crash).finished;
  expect(await s.guard.undo()).toEqual({ status: "nothing" });
  expect(await s.guard.commit("m")).toEqual({ status: "nothing", unclaimed: ["f", "g"] });
  expect(await s.guard.undo({ include: ["g"] })).toMatchObject({ paths: ["g"] });
  await s.agent({ new: "A\n" });
  expect(await s.guard.commit("m")).toMatchObject({ paths: ["new"], unclaimed: ["f"] });
  expect(await s.commit({ include: ["f"] })).toEqual(["f"]);
  expect(s.repo.status()).toEqual([]);
});

test("a step whose end never comes claims nothing, and spoils no later step", async () => {
  const s = scene({ f: lines("a b c") });
  await s.guard.begin({ stepId: "denied" });
  s.repo.write({ f: lines("P b c") });
  await s.guard.begin({ stepId: "next" });
  s.repo.write({ f: lines("P b A") });
  await s.guard.end("next");
  await s.guard.checkpoint();
  s.repo.write({ notes: "P\n" });
  expect(await s.guard.end("denied")).toEqual({ status: "not-open" });
  expect(await s.guard.commit("m")).toMatchObject({ paths: ["f"], unclaimed: ["f", "notes"] });
  expect(s.inHead("f")).toBe(lines("a b A"));
  expect((await s.guard.changes()).unclaimed).toEqual(["f", "notes"]);
});

test("a begin that comes again starts its step anew", async () => {
  const s = scene({ f: "f\n" });
  await s.guard.begin({ stepId: "call" });
  s.repo.write({ notes: "P\n" });
  await s.guard.begin({ stepId: "call" });
  s.repo.write({ f: "A\n" });
  await s.guard.end("call");
  expect(await s.guard.changes()).toMatchObject({ paths: ["f"], unclaimed: ["notes"] });
});

test("one agent's overlapping steps are all its own", async () => {
  const s = scene({ f: "f\n" });
  const [first, second] = await Promise.all([s.guard.begin(), s.guard.begin({ paths: ["g"] })]);
  s.repo.write({ f: "A\n", g: "B\n" });
  await s.guard.end(second);
  await s.guard.end(first);
  expect(await s.guard.changes()).toMatchObject({ paths: ["f", "g"], unclaimed: [] });
});

test("where two agents' steps overlap, neither claims the change", async () => {
  const a = scene({ f: "f\n" });
  const b = sceneIn(a.repo, { id: "other" });
  const [first, second] = [await a.guard.begin(), await b.guard.begin({ paths: ["both"] })];
  a.repo.write({ f: "A\n", both: "?\n" });
  await b.guard.end(second);
  expect(await b.guard.changes()).toMatchObject({ paths: [], unclaimed: ["both"] });
  await a.guard.end(first);
  expect(await a.guard.changes()).toMatchObject({ paths: ["f"], unclaimed: ["both"] });
});

test("another agent's hook step counts as an overlap only once its end proves that it was running", async () => {
  const s = scene({ f: "f\n" });
  await runGuard(s.repo, "other", `await guard.begin({ stepId: "call" });`);
  const stepId = await s.guard.begin();
  s.repo.write({ f: "?\n" });
  await s.guard.end(stepId);
  expect((await s.guard.changes()).paths).toEqual(["f"]);
  await sceneIn(s.repo, { id: "other" }).guard.end("call");
  expect(await s.guard.changes()).toMatchObject({ paths: [], unclaimed: ["f"] });
});

test("a save that falls into a forgotten step does not make its record the latest", async () => {
  const s = scene({ f: "f\n" });
  await sceneIn(s.repo, { id: "earlier" }).guard.begin({ paths: ["f"] });
  const step = await s.guard.begin({ paths: ["new"] });
  s.repo.write({ new: "A\n" });
  await s.guard.end(step);
  s.repo.write({ f: "P\n" });
  await s.guard.changes();
  expect((await s.guard.records()).map(({ id }) => id)).toEqual(["agent", "earlier"]);
});
