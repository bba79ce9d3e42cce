import fc from "fast-check";
import { expect, test } from "vitest";
import { objectId } from "../src/checkout/objects.js";
import type { Content } from "../src/ownership/content.js";
import { History } from "../src/ownership/history.js";
import { agentsVersion } from "../src/ownership/weave.js";

// The model alone, without git, so that it can be tried thousands of times.

const RUNS = { seed: 4, numRuns: 1500 };

const splice = fc.record({ at: fc.nat(20), remove: fc.nat(2), insert: fc.nat(2) });
const turns = fc.array(
  fc.record({
    by: fc.constantFrom("person", "agent", "agent", "commit"),
    splices: fc.array(splice, { minLength: 1, maxLength: 3 }),
  }),
  { maxLength: 10 },
);

function contentOf(lines: string[]): Content {
  const bytes = Buffer.from(lines.map((line) => `${line}\n`).join(""));
  return { mode: "100644", id: objectId(bytes), bytes };
}

function committed(history: History): string[] | "conflict" {
  const version = agentsVersion(history.weave);
  return version === "conflict" ? version : String(version?.bytes).split("\n").slice(0, -1);
}

test("where neither touches the other's uncommitted lines, the commit is exactly the agent's edits", () => {
  const property = fc.property(turns, (sequence) => {
    let head = Array.from({ length: 8 }, (_, n) => `base ${n}`);
    const disk = [...head];
    const expected = new Set(head);
    const history = new History(contentOf(head));
    let written = 0;
    for (const { by, splices } of sequence) {
      if (by === "commit") {
        head = committed(history) as string[];
        history.moveHead(contentOf(head), "person");
        continue;
      }
      for (const { at, remove, insert } of splices) {
        const start = at % (disk.length + 1);
        const isFree = disk
          .slice(start, start + remove)
          .every((line) => head.includes(line) || line.startsWith(by));
        const added = Array.from({ length: insert }, () => `${by} ${written++}`);
        const removed = disk.splice(start, isFree ? remove : 0, ...added);
        if (by !== "agent") continue;
        for (const line of removed) expected.delete(line);
        for (const line of added) expected.add(line);
      }
      history.write(contentOf(disk), by);
      const lines = committed(history) as string[];
      expect(new Set(lines)).toEqual(expected);
      for (const version of [head, disk]) {
        expect(lines.filter((line) => version.includes(line))).toEqual(
          version.filter((line) => lines.includes(line)),
        );
      }
    }
  });
  fc.assert(property, RUNS);
});

test("among repeated lines, two halves of a file keep their owners", () => {
  const half = fc.array(fc.constantFrom("", "}", "x", "y"), { maxLength: 6 });
  const rewrites = fc.array(fc.record({ by: fc.constantFrom("person", "agent"), lines: half }), {
    maxLength: 6,
  });
  const property = fc.property(half, half, rewrites, (top, bottom, sequence) => {
    const wall = Array.from({ length: 8 }, (_, n) => `wall ${n}`);
    const halves = { person: top, agent: bottom };
    const history = new History(contentOf([...top, ...wall, ...bottom]));
    for (const { by, lines } of sequence) {
      halves[by] = lines;
      history.write(contentOf([...halves.person, ...wall, ...halves.agent]), by);
      expect(committed(history)).toEqual([...top, ...wall, ...halves.agent]);
    }
  });
  fc.assert(property, RUNS);
});
