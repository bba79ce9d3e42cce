import fc from "fast-check";
import { expect, test } from "vitest";
import { diffLines, mergeLines, splitLines } from "../src/index.js";

const SEEDED = { seed: 20_261, numRuns: 1500 };
const repetitive = fc.array(fc.constantFrom("a\n", "b\n", "\n", "}\r\n", "\xe9", "\r"), { maxLength: 14 });
const content = repetitive.map((parts) => Buffer.from(parts.join(""), "latin1"));

test("a diff turns the old bytes into the new", () => {
  const property = fc.property(content, content, (before, after) => {
    const lines = splitLines(before);
    for (const hunk of diffLines(lines, splitLines(after)).reverse()) {
      lines.splice(hunk.start, hunk.end - hunk.start, ...hunk.lines);
    }
    expect(Buffer.from(lines.join(""), "latin1")).toEqual(after);
  });
  fc.assert(property, SEEDED);
});

const edit = fc.record({
  by: fc.constantFrom("nobody", "ours", "theirs"),
  kind: fc.constantFrom("change", "delete", "grow"),
});

test("edits to different lines all arrive, however close they are", () => {
  const edits = fc.array(edit, { maxLength: 12 });
  const property = fc.property(edits, fc.constantFrom("\n", "\r\n"), (plan, ending) => {
    const version = (...sides: string[]): Buffer => {
      const lines = plan.flatMap(({ by, kind }, index) => {
        if (!sides.includes(by)) return [`line ${index}`];
        return { change: [`${by} \xe9${index}`], delete: [], grow: [`${by} ${index}`, `more ${index}`] }[
          kind
        ];
      });
      return Buffer.from(lines.map((line) => line + ending).join(""), "latin1");
    };
    expect(mergeLines(version(), version("ours"), version("theirs"))).toEqual(version("ours", "theirs"));
  });
  fc.assert(property, SEEDED);
});

test("a clean merge holds every new line of either side, and no line from nowhere", () => {
  const text = fc.array(fc.constantFrom(..."abcdefg}".split("").map((name) => `${name}\n`)), {
    maxLength: 6,
  });
  const property = fc.property(text, text, text, (base, ours, theirs) => {
    const merged = mergeLines(
      Buffer.from(base.join("")),
      Buffer.from(ours.join("")),
      Buffer.from(theirs.join("")),
    );
    if (!merged) return;
    const written = [...ours, ...theirs];
    expect(splitLines(merged)).toEqual(
      expect.arrayContaining(written.filter((line) => !base.includes(line))),
    );
    expect(written).toEqual(expect.arrayContaining(splitLines(merged)));
  });
  fc.assert(property, SEEDED);
});
