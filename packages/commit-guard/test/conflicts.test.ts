import { expect, test } from "vitest";
import { lines, scene } from "./support/scene.js";

test.each([
  ["changes the person's line", "echo P > f", "echo A > f", ":"],
  ["deletes the person's line", "sed -i s/b/P/ f", "sed -i /P/d f", ":"],
  ["has its line changed by the person", ":", "sed -i s/b/A/ f", "sed -i s/A/P/ f"],
  ["has its line deleted by the person", ":", "sed -i s/b/A/ f", "sed -i /A/d f"],
  ["deletes the person's dirty file", "echo P >> f", "rm f", ":"],
  ["has its file deleted by the person", ":", "echo A >> f", "rm f"],
  ["makes anew what the person deleted", "rm f", "echo A > f", ":"],
  ["changes a binary that the person changed", "printf '\\0P' >> f", "printf A >> f", ":"],
  [
    "changes a line that the person staged otherwise",
    "sed -i s/b/P/ f; git add f; sed -i s/P/b/ f",
    "sed -i s/b/A/ f",
    ":",
  ],
])("nothing is committed when the agent %s", async (_, before, agent, after) => {
  const s = scene({ f: lines("a b c") });
  const head = s.repo.head();
  s.repo.sh(before);
  await s.agent(`${agent}; echo other > other`);
  s.repo.sh(after);
  const status = s.repo.status();
  expect(await s.guard.changes()).toMatchObject({ paths: ["other"], conflicts: ["f"] });
  expect(await s.guard.commit("m")).toEqual({ status: "conflict", paths: ["f"] });
  expect([s.repo.head(), s.repo.status()]).toEqual([head, status]);
});

test("an edit of the person's untracked file is a conflict", async () => {
  const s = scene({ f: "f\n" });
  s.repo.write({ notes: "P\n" });
  await s.tool({ notes: "P\nA\n" });
  expect(await s.guard.commit("m")).toEqual({ status: "conflict", paths: ["notes"] });
});

test("exclude leaves the file for later, and include takes it whole", async () => {
  const s = scene({ "d/f": lines("a b c") });
  s.repo.write({ "d/f": lines("P b Q"), "d/mine": "mine\n" });
  await s.agent({ "d/f": lines("A b Q"), other: "other\n" });
  expect(await s.commit({ exclude: ["d/f"] })).toEqual(["other"]);
  expect(await s.guard.commit("m")).toEqual({ status: "conflict", paths: ["d/f"] });
  expect(await s.commit({ include: ["d"] })).toEqual(["d/f"]);
  expect(s.inHead("d/f")).toBe(lines("A b Q"));
  expect(s.repo.status()).toEqual(["?? d/mine"]);
});

test("include does not take a file that only the person changed", async () => {
  const s = scene({ f: "f\n" });
  s.repo.write({ mine: "mine\n" });
  await s.agent({ f: "A\n" });
  expect(await s.guard.commit("m", { include: ["mine"] })).toEqual({
    status: "refused",
    reason: expect.stringContaining("mine"),
  });
});

test("a conflict ends when the agent puts the person's line back", async () => {
  const s = scene({ f: lines("a b c") });
  s.repo.write({ f: lines("P b c") });
  await s.agent({ f: lines("X b c") });
  await s.agent({ f: lines("P b A") });
  await s.commit();
  expect(s.inHead("f")).toBe(lines("a b A"));
});
