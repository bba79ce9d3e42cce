import { setTimeout as delay } from "node:timers/promises";
import { expect, test } from "vitest";
import type { Tree } from "../src/platform/types.js";
import { endTree } from "../src/terminate/end-tree.js";

const tree: Tree = { tag: "t", ownsSession: true, startedAt: 0 };

test("an empty tree is verified though every look is slow and blurred by strangers", async () => {
  const ending = await endTree(tree, () => delay(100, { processes: [], blurred: true }));
  expect(ending).toEqual({ verified: true, leftovers: 0 });
});

test("looks that fail verify nothing, however long they go on", async () => {
  const ending = await endTree(tree, () => Promise.reject(new Error("Too many open files")));
  expect(ending.verified).toBe(false);
});
