import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { exists, findCheckout, messageOf, pathWithin, realPath, unlessMissing } from "@handrail/basics";
import { checkText } from "../check-text.js";
import type { OnWarning } from "../types.js";
import { addEntry, readGitignore } from "./add-entry.js";
import { gitignoreEntryForDir, hides, linesOf } from "./patterns.js";
import { ignoreFromInside } from "./self-ignore.js";

/** Options of {@link ensureDirIgnoredByGit}. */
export interface IgnoreOptions {
  /** Write a `.gitignore` inside the folder, and touch no file of the user's. */
  self?: boolean;
  onWarning?: OnWarning;
}

/** What was done. `path` is the file that hides the folder. `"skipped"`: it is not below a worktree's root. */
export type IgnoreResult =
  | { status: "added" | "already-ignored" | "self"; path: string }
  | { status: "skipped" }
  | { status: "failed"; reason: string };

/**
 * Hides a folder from git, without running git, by an entry in its worktree's `.gitignore`. If that file cannot
 * be used, it warns and hides the folder from inside. A failure is a result and a warning, not an error.
 */
export async function ensureDirIgnoredByGit(dir: string, options: IgnoreOptions = {}): Promise<IgnoreResult> {
  checkText("dir", dir);
  const { self = false, onWarning: warn = () => {} } = options;
  const root = resolve(dir);
  if (!self) {
    try {
      return await ignoreFromWorktree(await realPath(root));
    } catch (error) {
      warn(`Could not add ${root} to .gitignore, so it gets a .gitignore of its own: ${messageOf(error)}`);
    }
  }
  try {
    return { status: "self", path: await ignoreFromInside(root, warn) };
  } catch (error) {
    const reason = messageOf(error);
    warn(`Could not hide ${root} from git, so take care not to commit it: ${reason}`);
    return { status: "failed", reason };
  }
}

/**
 * The path of the `.gitignore` at the root of the nearest worktree that holds `dir`, or `null` outside one.
 * Neither `dir` nor the file has to exist.
 */
export async function findNearestGitignore(dir: string): Promise<string | null> {
  checkText("dir", dir);
  const worktree = await findCheckout(dir);
  return worktree ? join(worktree.root, ".gitignore") : null;
}

async function ignoreFromWorktree(dir: string): Promise<IgnoreResult> {
  const worktree = await findCheckout(dir);
  const below = worktree && pathWithin(worktree.root, dir);
  if (!worktree || !below || below === ".") return { status: "skipped" };
  const entry = gitignoreEntryForDir(dir, worktree.root);
  if (!entry) throw new Error("its name has a line break, which no pattern can express.");

  const path = join(worktree.root, ".gitignore");
  const excludeFile = join(worktree.commonDir, "info", "exclude");
  const excluded = linesOf(await unlessMissing(readFile(excludeFile)));
  const isCovered = (lines: string[]): boolean =>
    hides([...excluded, ...lines], below) || inForce(entry, lines);
  // The usual case takes no lock, unless one is there: it may be a crashed process's, and taking it clears it.
  const covered = isCovered(linesOf(await readGitignore(path))) && !(await exists(`${path}.lock`));
  if (!covered && (await addEntry(path, entry, isCovered))) return { status: "added", path };
  return { status: "already-ignored", path: hides(excluded, below) ? excludeFile : path };
}

/** Our own entry needs no matcher, so a name that the matcher misreads still gets only one. */
function inForce(entry: string, lines: string[]): boolean {
  return lines.findLast((line) => line === entry || line.startsWith("!")) === entry;
}
