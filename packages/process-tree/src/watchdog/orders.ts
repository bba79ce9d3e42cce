import type { Tree } from "../platform/types.js";

/** What is to become of one tree if we die. */
export interface Order {
  tree: Tree;
  /** The child may run on until this time. Without it, the tree is ended at once. */
  finishBy?: number;
  /** If the child finishes in time, what it leaves running is spared. */
  keep: boolean;
}

/** An order as one word that is safe in a shell. It is short because a shell reads a byte at a time. */
export function formatOrder({ tree, finishBy, keep }: Order): string {
  return [tree.pid, Number(tree.ownsSession), tree.mark, finishBy, Number(keep), tree.tag].join(":");
}

/** The reverse of {@link formatOrder}. */
export function parseOrder(word: string): Order {
  const [pid, ownsSession, mark, finishBy, keep, tag = ""] = word.split(":");
  return {
    tree: {
      tag,
      mark: mark || undefined,
      pid: Number(pid) || undefined,
      ownsSession: ownsSession === "1",
      startedAt: 0,
    },
    finishBy: Number(finishBy) || undefined,
    keep: keep === "1",
  };
}
