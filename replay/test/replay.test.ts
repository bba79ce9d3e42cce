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
  const onto = repo.head();
  const question = { verb: "cherry-pick", commit: repo.commit("Next", { f: "2\n" }), onto } as const;
  const table = new Table(repo.dir);

  expect(judge(table, question, { tree: table.treeOf(onto) })).toEqual({
    verdict: "silent difference",
    paths: ["f"],
  });
  expect(judge(table, question, { conflicts: ["f"] }).verdict).toBe("needless conflict");
});

test("where git conflicts, a merge must hold the commit's lines and no others", () => {
  const repo = tmpRepo({ f: text("a b c") });
  const onto = repo.head();
  const [, commit, right] = ["A b c", "A B c", "a B c"].map((words) =>
    repo.commit(words, { f: text(words) }),
  );
  const table = new Table(repo.dir);
  const verdictOn = (tree) => judge(table, { verb: "cherry-pick", commit, onto }, { tree }).verdict;

  expect(verdictOn(table.treeOf(right))).toBe("merged where git conflicts");
  expect(verdictOn(table.treeOf(commit))).toBe("silent difference");
  expect(verdictOn(table.treeOf(onto))).toBe("silent difference");
});

test("a line that both sides remove counts once", () => {
  const repo = tmpRepo({ f: text("a b c") });
  const onto = repo.head();
  const [, commit, right] = ["a b x y c", "y a b x c", "y a b c"].map((words) =>
    repo.commit(words, { f: text(words) }),
  );
  const table = new Table(repo.dir);

  const { verdict } = judge(table, { verb: "cherry-pick", commit, onto }, { tree: table.treeOf(right) });

  expect(verdict).toBe("merged where git conflicts");
});

test("a history that is too short to replay is no pass", async () => {
  await expect(replay(tmpRepo({ f: "1\n" }).dir, 5).next()).rejects.toThrow("needs three commits");
});
