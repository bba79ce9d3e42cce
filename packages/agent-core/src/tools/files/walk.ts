import type { Dirent } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join, posix } from "node:path";
import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import ignore from "ignore";
import { z } from "zod";
import { IgnoreRules } from "./ignore-rules.js";
import type { Location, Workspace } from "./workspace.js";

/** Something found in the workspace. "other" is a symlink, a pipe or a device. */
export interface Entry extends Location {
  kind: "file" | "folder" | "unreadable folder" | "other";
}

/** How long a listing or a search may take. */
export const WALK_LIMIT_MS = 10_000;

/** A file name pattern. Matching takes time that grows with the power of its stars, so they are limited. */
export const globSchema = z
  .string()
  .min(1)
  .max(200)
  .refine((glob) => glob.split(/\*+/).length <= 5, "Use at most four wildcards")
  .describe('Only files that match, such as "*.ts", "*.{c,h}" or "src/**/test_*.py"');

/**
 * Yields what git would not ignore at or below `path`, shallow entries first. It follows no symlink, and leaves
 * out `.git` and the agent's state. With a `glob` it yields only the files that match.
 */
export async function* walk(
  workspace: Workspace,
  { path, glob, signal }: { path: string; glob?: string; signal: AbortSignal },
): AsyncGenerator<Entry> {
  const start = await workspace.locate(path);
  if (!(await stat(start.absolute)).isDirectory()) return yield { ...start, kind: "file" };
  const state = await workspace.stateFolder();
  const wanted = matcher(glob, start.path);
  const queue: { folder: Location; above?: IgnoreRules }[] = [{ folder: start }];

  for (const { folder, above } of queue) {
    const rules = await (above?.enter(folder.absolute) ?? IgnoreRules.of(folder.absolute));
    const children = await readdir(folder.absolute, { withFileTypes: true }).catch((error: unknown) => {
      if (folder === start) throw error;
    });
    if (!children) yield { ...folder, kind: "unreadable folder" };
    for (const [index, child] of (children ?? []).sort(byName).entries()) {
      if (index % 500 === 499) await yieldToEventLoop();
      signal.throwIfAborted();
      const entry = entryOf(folder, child);
      if (child.name === ".git" || entry.absolute === state) continue;
      if (rules.ignores(entry.absolute, child.isDirectory())) continue;
      if (child.isDirectory()) queue.push({ folder: entry, above: rules });
      if (wanted(entry)) yield entry;
    }
  }
}

/** A glob with a slash may start from the workspace or from the folder that is walked. */
function matcher(glob: string | undefined, start: string): (entry: Entry) => boolean {
  if (glob === undefined) return () => true;
  const [, before = "", choices = glob, after = ""] = /^(.*?)\{(.*?)\}(.*)$/.exec(glob) ?? [];
  const globs = choices.split(",").map((choice) => (before + choice + after).replace(/^\.\//, ""));
  const patterns = ignore({ allowRelativePaths: true }).add(globs);
  return ({ kind, path }) =>
    kind !== "folder" &&
    (patterns.ignores(path) || patterns.ignores(posix.relative(`/${start}`, `/${path}`)));
}

function entryOf(folder: Location, child: Dirent): Entry {
  const kind = child.isDirectory() ? "folder" : child.isFile() ? "file" : "other";
  return { absolute: join(folder.absolute, child.name), path: posix.join(folder.path, child.name), kind };
}

function byName(a: Dirent, b: Dirent): number {
  return a.name < b.name ? -1 : 1;
}
