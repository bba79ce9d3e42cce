import { expect, test } from "vitest";
import { pickHunks } from "../src/commands/pick-hunks.js";
import type { HunkChoice } from "../src/desk.js";

const hunks = ["a1", "a2", "a3", "b1", "b2"].map((id) => ({
  id,
  path: id.charAt(0),
  line: 1,
  patch: "",
  added: 1,
  removed: 0,
  turns: [1],
}));

test.each([
  ["yes no yes no yes", "a1 a3 b2"],
  ["no all none", "a2 a3"],
  ["yes none all", "a1 b1 b2"],
  ["yes quit", "a1"],
  ["back yes back no yes quit", "a2"],
])("the answers %j choose %j", async (answers, chosen) => {
  const left = answers.split(" ") as HunkChoice[];
  const picked = await pickHunks({ hunks, presumed: [] }, async () => left.shift() ?? expect.unreachable());

  expect([picked.map(({ id }) => id).join(" "), left]).toEqual([chosen, []]);
});

test("a presumed hunk says during which command it changed", async () => {
  const titles: string[] = [];
  await pickHunks({ hunks, presumed: [{ path: "b", turn: 1, command: "./generate" }] }, async (_, title) => {
    titles.push(title);
    return "none";
  });

  expect(titles).toEqual([
    "(1/5) a:1, turn 1",
    "(4/5) b:1, turn 1, may be yours: it changed during ./generate",
  ]);
});
