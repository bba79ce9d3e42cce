import { expect, test } from "vitest";
import { lines, scene } from "./support/scene.js";

test.each([
  ["A b C", "a b c", undefined],
  ["A b C", "a b C", "a b C"],
  ["A B c", "A b c", "A b c"],
  ["a b c X Y Z", "a b c X Z", "a b c X Z"],
  ["a c N", "a b c N", "a b c N"],
  ["A b c", "a P c", undefined],
])("the agent's %s, turned by the person into %s, commits as %s", async (agent, person, commit) => {
  const s = scene({ f: lines("a b c") });
  await s.agent({ f: lines(agent) });
  s.repo.write({ f: lines(person) });
  expect((await s.guard.commit("m")).status).toBe(commit ? "committed" : "nothing");
  expect(s.inHead("f")).toBe(lines(commit ?? "a b c"));
});

test("a new file that the person removed, and a deletion that they restored, are not committed", async () => {
  const s = scene({ f: "f\n" });
  await s.agent("rm f; echo A > new");
  s.repo.sh("rm new; git checkout f");
  expect(await s.guard.commit("m")).toEqual({ status: "nothing" });
});
