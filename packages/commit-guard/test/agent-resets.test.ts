import { expect, test } from "vitest";
import { lines, scene } from "./support/scene.js";

const BASE = lines("a b c d e f g h");
const EDIT = "sed -i s/h/A/ f; echo new > new";
const COMMIT = "git add -A; git commit -qm own";

test.each([
  [[`${EDIT}; ${COMMIT}`, "git reset -q --soft HEAD~"]],
  [[EDIT, COMMIT, "git reset -q HEAD~"]],
  [["sed -i s/h/B/ f", COMMIT, `sed -i s/B/A/ f; echo new > new; ${COMMIT}`, "git reset -q HEAD~2"]],
  [
    [
      `sed -i s/h/B/ f; ${COMMIT}`,
      `echo new > new; ${COMMIT} --amend`,
      "git reset -q HEAD~; sed -i s/B/A/ f",
    ],
  ],
  [[EDIT, COMMIT, "git reset -q HEAD~ -- .; git commit -q --amend --allow-empty -m none"]],
])("a commit that the agent takes back returns each line to its owner: %j", async (steps) => {
  for (const looksBetween of [false, true]) {
    const s = scene({ f: BASE });
    s.repo.write({ f: lines("a b c d e f P h"), notes: "mine\n" });
    for (const step of steps) {
      await s.agent(step);
      if (looksBetween) await s.guard.changes();
    }
    expect(await s.commit()).toEqual(["f", "new"]);
    expect([s.inHead("f"), s.repo.read("f")]).toEqual([lines("a b c d e f g A"), lines("a b c d e f P A")]);
  }
});

test("the agent takes back the guard's commit, and the person's on top of it", async () => {
  const s = scene({ f: BASE });
  await s.agent(EDIT);
  await s.commit();
  s.repo.sh("sed -i s/a/P/ f; git commit -qam mine; sed -i s/c/Q/ f");
  await s.guard.changes();
  await s.agent("git reset -q HEAD~2");
  expect(await s.commit()).toEqual(["f", "new"]);
  expect(s.inHead("f")).toBe(lines("a b c d e f g A"));
  await s.guard.undo();
  expect(s.repo.read("f")).toBe(lines("P b Q d e f g h"));
});

test("a committed line of the agent's that the person has changed since is a conflict after the reset", async () => {
  const s = scene({ f: BASE });
  await s.agent(`${EDIT}; ${COMMIT}`);
  s.repo.sh("sed -i s/A/P/ f");
  await s.agent("git reset -q HEAD~");
  expect(await s.guard.commit("m")).toEqual({ status: "conflict", paths: ["f"] });
});

test("`git reset --hard` leaves nothing to commit", async () => {
  const s = scene({ f: BASE });
  await s.agent(`${EDIT}; ${COMMIT}`);
  await s.agent("git reset -q --hard HEAD~");
  expect(await s.guard.commit("m")).toEqual({ status: "nothing" });
});

test("a copy of the person's file that the agent committed is a conflict after the reset", async () => {
  const s = scene({ f: BASE });
  s.repo.write({ notes: "the person's notes\n" });
  await s.agent("cp notes copy; git add copy; git commit -qm own");
  await s.guard.changes();
  s.repo.write({ notes: "quite another text\n" });
  await s.agent("git reset -q HEAD~");
  expect(await s.guard.commit("m")).toEqual({ status: "conflict", paths: ["copy"] });
});
