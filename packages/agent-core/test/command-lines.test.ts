import { expect, test } from "vitest";
import { readCommitLine } from "../src/commands/commit-line.js";
import { readSelection } from "../src/commands/selection.js";

const isPath = async (word: string) => ["a.txt", "b c.txt", "src/"].includes(word);

test.each([
  ["", { message: "" }],
  ["Fix it", { message: "Fix it" }],
  ['"Fix it"', { message: "Fix it" }],
  ["-m Fix it\n\nWhy", { message: "Fix it\n\nWhy" }],
  ["Support python -m pip -- really", { message: "Support python -m pip -- really" }],
  ["a.txt: say hello", { message: "a.txt: say hello" }],
  ["a.txt is shorter", { message: "a.txt is shorter" }],
  ["a.txt — shorter", { message: "a.txt — shorter" }],
  ["-m 'Tis done", { message: "'Tis done" }],
  ["a.txt", { message: "a.txt" }],
  ["src/ a.txt", { message: "src/ a.txt" }],
  ["“b c.txt”", { message: "b c.txt" }],
  ["a.txt --help is shorter", { message: "a.txt --help is shorter" }],
  ['-m "Quotes" stay', { message: '"Quotes" stay' }],
  ["a.txt “b c.txt” -m", { message: "", paths: ["a.txt", "b c.txt"] }],
  ["src/ --turn 2 -m Fix it", { message: "Fix it", paths: ["src/"], turns: [2] }],
  ['-m "Fix it" --all -- gone.txt', { message: "Fix it", paths: ["gone.txt"], all: true }],
  ["-- gone.txt --all", { message: "", paths: ["gone.txt", "--all"] }],
  [
    "—turn=2 --turn 4 -p —skip-conflicts Fix",
    { message: "Fix", turns: [2, 4], patch: true, skipConflicts: true },
  ],
])("/commit %j", async (line, expected) => {
  expect(await readCommitLine(line, isPath)).toEqual(expected);
});

test.each([
  ["--turn two", /whole number from 1, not "two"/],
  ["--turn 0", /whole number from 1/],
  ["a.txt --turn", /needs a value/],
  ["--all=no", /takes no value/],
  ["-p", /no option -p here.*--turn, --all/],
  ['""', /path is empty/],
])("%j is refused", (line, message) => {
  expect(() => readSelection(line, ["turn", "all"])).toThrow(message);
});
