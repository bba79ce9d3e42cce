import { setTimeout as delay } from "node:timers/promises";
import { expect, test } from "vitest";
import type { Tree } from "../src/platform/types.js";
import { ENDING_MS, endTree } from "../src/terminate/end-tree.js";

const tree: Tree = { tag: "t", ownsSession: true, startedAt: 0 };

test("an empty tree is verified though every look is slow and blurred by strangers", async () => {
  const ending = await endTree(tree, () => delay(100, { processes: [], blurred: true }));
  expect(ending).toEqual({ verified: true, leftovers: 0 });
});

test("a first look that takes longer than a whole ending should is still waited for", async () => {
  const ending = await endTree(tree, () => delay(ENDING_MS + 100, { processes: [], blurred: false }));
  expect(ending.verified).toBe(true);
});

test("looks that fail verify nothing, however long they go on", async () => {
  const ending = await endTree(tree, () => Promise.reject(new Error("Too many open files")));
  expect(ending.verified).toBe(false);
});
