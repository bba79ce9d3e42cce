import type { GitObject } from "@handrail/git-runner";
import { type Checkout, runGit } from "../checkout/checkout.js";
import { stageEntries } from "../commit/real-index.js";
import { waitForIndex } from "../commit/refusal.js";

/** A version of the person's to put back in the index. */
export interface Staged {
  path: string;
  to: GitObject;
  /** Only if git has pruned the blob. */
  content: Buffer | undefined;
}

/** Stages these versions again. Throws git's error if the index stays locked. */
export async function restage(checkout: Checkout, files: Staged[]): Promise<void> {
  const [first] = files;
  if (!first) return;
  for (const { content } of files)
    if (content) await runGit(checkout, ["hash-object", "-w", "--no-filters", "--stdin"], { input: content });
  await waitForIndex(checkout);
  await stageEntries(checkout, files, first.to.id.length);
}
