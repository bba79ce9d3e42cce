import { expect, test } from "vitest";
import { type PresumedRequest, reviewPresumed } from "../src/index.js";

const presumed = [
  { path: "gen/a.ts", command: "./gen.sh" },
  { path: "notes.md", command: "./gen.sh" },
  { path: "notes.md", command: "make \u001b[2Jall" },
];

test.each([
  ["person", "ask", /Anything that you saved/],
  ["script", "notice", /Anything that you saved/],
  ["model", "refused", /^Nothing was committed.*`handrail claim PATH`.*`handrail disown PATH`/s],
] as const)("a %s gets %s, with the files and their commands", (by, status, message) => {
  const review = reviewPresumed(presumed, { action: "commit", by });
  expect(review).toEqual({
    status,
    paths: ["gen/a.ts", "notes.md"],
    message: expect.stringMatching(message),
  });
  expect(review).toHaveProperty("message", expect.stringContaining("gen/a.ts, notes.md (during `./gen.sh`)"));
  expect(review).toHaveProperty("message", expect.not.stringContaining("\u001b"));
});

test("a model is refused until it has claimed or excluded each file", () => {
  const request: PresumedRequest = { action: "undo", by: "model", advice: { claim: "`claim`" } };
  expect(reviewPresumed(presumed, { ...request, settled: ["gen", "notes"] })).toMatchObject({
    paths: ["notes.md"],
    message: expect.stringMatching(/^Nothing was undone.*use `claim`/s),
  });
  expect(reviewPresumed(presumed, { ...request, settled: ["gen/", "./notes.md"] })).toEqual({
    status: "clear",
  });
});

test("with nothing presumed nobody is asked, and a bad argument is named", () => {
  expect(reviewPresumed([], { action: "commit", by: "model" })).toEqual({ status: "clear" });
  expect(() => reviewPresumed([], { action: "commit" } as PresumedRequest)).toThrow(/^by must be/);
});
