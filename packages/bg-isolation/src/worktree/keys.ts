import { cp } from "node:fs/promises";
import { join } from "node:path";
import { exists, findCheckout } from "@handrail/basics";

/** Folders of a git directory without which a filter fails, and which git does not share between worktrees. */
const KEY_FOLDERS = ["git-crypt"];

/** Gives a new git directory the keys of a checkout. They are copied, so that a run's `git-crypt lock` spares the person's. */
export async function lendKeys(checkout: string, gitDir: string): Promise<void> {
  const found = await findCheckout(checkout);
  if (!found) return;
  for (const name of KEY_FOLDERS) {
    for (const folder of new Set([join(found.commonDir, name), join(found.gitDir, name)])) {
      if (await exists(folder)) await cp(folder, join(gitDir, name), { recursive: true, dereference: true });
    }
  }
}
