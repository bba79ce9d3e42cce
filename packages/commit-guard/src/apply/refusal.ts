import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import type { Checkout } from "../checkout/checkout.js";
import { inspect } from "../checkout/files.js";
import { resolveCommit } from "../checkout/objects.js";
import { usesReftable } from "../observe/refs.js";

/** Ends a commit with the status "refused". */
export class Refusal extends Error {}

/** The file or folder by which git marks each operation that is under way. */
const OPERATIONS = {
  "rebase-merge": "rebase",
  "rebase-apply": "rebase (or `git am`)",
  MERGE_HEAD: "merge",
  CHERRY_PICK_HEAD: "cherry-pick",
  REVERT_HEAD: "revert",
  sequencer: "cherry-pick or revert",
};

const LOCK_WAIT_MS = 2000;
const POLL_MS = 25;

/** Refuses while git is in the middle of something. */
export async function refuseIfBusy(checkout: Checkout): Promise<void> {
  const asksGit = await usesReftable(checkout);
  for (const [marker, operation] of Object.entries(OPERATIONS)) {
    const isRef = asksGit && /^(CHERRY_PICK|REVERT)_HEAD$/.test(marker);
    if (await (isRef ? resolveCommit(checkout, marker) : inspect(join(checkout.gitDir, marker)))) {
      throw new Refusal(
        `A ${operation} is in progress in ${checkout.root}. Finish or abort it, then commit again.`,
      );
    }
  }
  if (!(await waitForIndex(checkout))) {
    const lock = join(checkout.gitDir, "index.lock");
    throw new Refusal(
      `${lock} is held. Commit again when the other git process has ended, or remove the lock if none is running.`,
    );
  }
}

/** Waits a moment for the index to be unlocked, and tells whether it is. */
export async function waitForIndex({ gitDir, signal }: Checkout): Promise<boolean> {
  const deadline = Date.now() + LOCK_WAIT_MS;
  while (await inspect(join(gitDir, "index.lock"))) {
    if (Date.now() > deadline) return false;
    await delay(POLL_MS, undefined, { signal });
  }
  return true;
}
