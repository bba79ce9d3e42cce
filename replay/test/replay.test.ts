import { tmpRepo } from "@handrail/testkit";
import { expect, test } from "vitest";
import { judge, replay } from "../src/replay.js";
import { Table } from "../src/table.js";

const text = (words) => `${words.split(" ").join("\n")}\n`;

test("commit, undo and apply agree with git on edits apart, and on edits of one line", async () => {
  const repo = tmpRepo({ f: text("a b c d e f") });
  for (const words of ["A b c d e f", "A b c d e F", "A b c d e G"]) repo.commit(words, { f: text(words) });

  const verdicts = [];
  for await (const { verdict } of replay(repo.dir, 5)) verdicts.push(verdict);

  expect(verdicts).toEqual([...Array(3).fill("right"), ...Array(3).fill("both conflict")]);
});

test("a wrong tree and a conflict that git does not have are noticed", () => {
  const repo = tmpRepo({ f: "1\n" });
  repo.commit("Next", { f: "2\n" });
  const table = new Table(repo.dir);
  const expected = table.treeOf("HEAD");

  expect(judge(table, expected, { tree: table.treeOf("HEAD^") })).toEqual({
    verdict: "silent difference",
    paths: ["f"],
  });
  expect(judge(table, expected, { conflicts: ["f"] }).verdict).toBe("needless conflict");
});
