import { stat } from "node:fs/promises";
import { unlessMissing } from "@handrail/basics";
import type { OnWarning } from "../types.js";
import { ensureDirIgnoredByGit, type IgnoreResult } from "./ensure-ignored.js";

/**
 * A function that makes sure that `dir` is hidden from git. It does the work again only if the file that hid
 * `dir` has changed, as in a `git stash` or `git clean`, or if there was no worktree yet.
 */
export function keepIgnored(dir: string, mode: boolean | "self", onWarning: OnWarning): () => Promise<void> {
  let stillHolds = async (): Promise<boolean> => mode === false;
  let running: Promise<void> | undefined;

  async function check(): Promise<void> {
    if (await stillHolds()) return;
    stillHolds = await watch(await ensureDirIgnoredByGit(dir, { self: mode === "self", onWarning }));
  }

  return () => {
    running ??= check().finally(() => {
      running = undefined;
    });
    return running;
  };
}

async function watch(result: IgnoreResult): Promise<() => Promise<boolean>> {
  // A failure has been reported, and would be again at each write.
  if (!("path" in result)) return async () => result.status === "failed";
  const before = await versionOf(result.path);
  return async () => before !== undefined && before === (await versionOf(result.path));
}

async function versionOf(path: string): Promise<string | undefined> {
  const stats = await unlessMissing(stat(path));
  return stats && [stats.ino, stats.size, stats.mtimeMs].join();
}
