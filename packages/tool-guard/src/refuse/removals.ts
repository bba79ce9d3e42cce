import { basename, dirname } from "node:path";
import { isInside, pathWithin } from "@handrail/basics";
import type { Checkout } from "../checkout/checkout.js";
import type { Surroundings } from "../checkout/surroundings.js";
import type { Harm } from "./harm.js";

/** What a git folder cannot do without. A stale lock, a hook or a message is not among it. */
const VITAL =
  /^(\.$|(objects|refs|reftable|logs|modules|worktrees|lfs|handrail)(\/|$)|(HEAD|index|config|packed-refs)$)/i;

function isVital(path: string, gitDir: string): boolean {
  return VITAL.test(pathWithin(gitDir, path) ?? "") && !path.endsWith(".lock");
}

/** Whether removing a path takes away a checkout, or what it needs to be one. */
function breaks(path: string, { root, gitDir, commonDir }: Checkout): boolean {
  if (basename(path).toLowerCase() === ".git" && dirname(path) === root) return true;
  return [root, gitDir, commonDir].some((each) => isInside(path, each)) || isVital(path, commonDir);
}

/** The harm of removing a file or folder. Plain files are left to undo. */
export async function harmOfRemoval(
  { operation, path }: { operation: string; path: string },
  around: Surroundings,
): Promise<Harm | undefined> {
  const harm: Harm = { type: "remove-repository", operation, paths: [path] };
  if ((await around.guarded()).some((checkout) => breaks(path, checkout))) return harm;
  if (operation === "mv") return undefined;
  const other = await around.checkoutAt(path.replace(/[/\\]\.git([/\\].*)?$/, ""));
  if (!other || !breaks(path, other)) return undefined;
  if (operation.startsWith("git worktree")) {
    const paths = (await other.dirty()).map((file) => file.path);
    return paths.length > 0 ? { type: "remove-worktree", operation, paths } : undefined;
  }
  if (await around.isScratch(other)) return undefined;
  // A linked worktree or a submodule keeps its commits elsewhere.
  const losesHistory = isInside(other.root, other.commonDir) && (await other.hasUnpushedCommits());
  return losesHistory || (await other.dirty()).length > 0 ? harm : undefined;
}
