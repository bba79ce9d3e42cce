import fc from "fast-check";
import { test } from "vitest";
import { LAYOUTS, type Move, playFormatters } from "./support/formatter-game.js";

const STORIES: Record<string, Move[]> = {
  "the person commits an agent's line in a layout that no look saw": [
    ["add", "a", 1],
    ["format", "person", "split"],
    ["commit -a"],
    ["format", "person", "spaced"],
  ],
  "the person stages it in such a layout": [
    ["add", "a", 1],
    ["format", "person", "quoted"],
    ["stage"],
    ["format", "person", "split"],
  ],
  "the person stashes it in such a layout": [
    ["add", "a", 1],
    ["format", "person", "split"],
    ["stash or pop"],
    ["look"],
    ["stash or pop"],
  ],
  "a staged line of the person's is laid out twice": [
    ["add", "person", 1],
    ["commit -a"],
    ["format", "a", "spaced"],
    ["stage"],
    ["format", "a", "split"],
  ],
  "a staged line of the person's is laid out, and back": [
    ["add", "person", 1],
    ["stage"],
    ["format", "a", "quoted"],
    ["undo", 0],
    ["format", "a", "spaced"],
    ["add", "a", 1],
  ],
  "the first of two committed layouts is undone": [
    ["add", "person", 0],
    ["format", "a", "spaced"],
    ["format", "a", "quoted"],
    ["commit -a"],
    ["undo", 0],
  ],
  "a layout is redone after its line was undone": [
    ["add", "a", 2],
    ["format", "b", "split"],
    ["undo", 1],
    ["undo", 0],
    ["redo", 1],
  ],
  "the person writes beside a line whose layout is then redone": [
    ["add", "person", 2],
    ["format", "a", "split"],
    ["undo", 0],
    ["add", "person", 3],
    ["redo", 0],
  ],
  "a layout shares its last lines with a committed statement that was undone": [
    ["add", "person", 0],
    ["add", "a", 1],
    ["format", "b", "split"],
    ["commit turn", 0],
    ["undo", 1],
    ["undo", 0],
    ["format", "b", "split"],
  ],
  "a stash comes and goes after an undo": [
    ["add", "person", 2],
    ["add", "a", 3],
    ["undo", 0],
    ["stash or pop"],
    ["look"],
    ["stash or pop"],
    ["redo", 0],
  ],
  "a stash holds the undoing of a committed line": [
    ["add", "a", 1],
    ["commit -a"],
    ["undo", 0],
    ["add", "person", 1],
    ["stash or pop"],
    ["look"],
    ["stash or pop"],
    ["redo", 0],
  ],
};

test.each(Object.entries(STORIES))(
  "every plan holds whole statements of the right owners when %s",
  (_, moves) => playFormatters(moves),
);

test("and in any order of such moves", { timeout: 300_000 }, async () => {
  const hand = fc.constantFrom("person", "person", "a", "b");
  const move = fc.oneof(
    { weight: 5, arbitrary: fc.tuple(fc.constant("add"), hand, fc.nat(30)) },
    { weight: 3, arbitrary: fc.tuple(fc.constant("format"), hand, fc.constantFrom(...Object.keys(LAYOUTS))) },
    {
      weight: 6,
      arbitrary: fc.tuple(fc.constantFrom("undo", "undo", "redo", "redo", "commit turn"), fc.nat(9)),
    },
    {
      weight: 5,
      arbitrary: fc.tuple(
        fc.constantFrom("look", "stage", "stash or pop", "stash or pop", "commit -a", "commit agents"),
      ),
    },
  );
  const property = fc.asyncProperty(fc.array(move, { minLength: 20, maxLength: 30 }), playFormatters);
  await fc.assert(property, { seed: 1, numRuns: Number(process.env.GAMES ?? 200) });
});
