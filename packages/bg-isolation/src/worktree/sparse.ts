import { cp } from "node:fs/promises";
import { join } from "node:path";
import { exists, findCheckout } from "@handrail/basics";
import { Git } from "./git.js";

const PATTERNS = join("info", "sparse-checkout");
const SETTINGS = "^(core\\.sparsecheckout(cone)?|index\\.sparse)$";

/** Makes a new worktree as sparse as the checkout, which git does by itself only since 2.36. */
export async function inheritSparseness(checkout: string, gitDir: string): Promise<void> {
  const from = (await findCheckout(checkout))?.gitDir;
  if (!from || !(await exists(join(from, PATTERNS))) || (await exists(join(gitDir, PATTERNS)))) return;
  await cp(join(from, PATTERNS), join(gitDir, PATTERNS), { dereference: true });
  const git = new Git(checkout);
  const configOf = (dir: string): string[] => ["config", "--file", join(dir, "config.worktree")];
  const query = [...configOf(from), "--bool", "--get-regexp", SETTINGS];
  for (const setting of await git.lines(query, { allowExitCodes: [1] })) {
    await git.bytes([...configOf(gitDir), ...setting.split(" ")]);
  }
}
