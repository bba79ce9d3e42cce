import { exists } from "../errors.js";
import type { OnWarning } from "../types.js";
import { ensureDirIgnoredByGit, type IgnoreResult } from "./ensure-ignored.js";

/**
 * A function that makes sure that `dir` is hidden from git. It does the work once, and again only if the file
 * that hid `dir` has gone, as it does in a `git clean`.
 */
export function keepIgnored(dir: string, mode: boolean | "self", onWarning: OnWarning): () => Promise<void> {
  let result: IgnoreResult | undefined;
  let running: Promise<void> | undefined;

  async function check(): Promise<void> {
    if (mode === false || (result && (await stillHolds(result)))) return;
    result = await ensureDirIgnoredByGit(dir, { self: mode === "self", onWarning });
  }

  return () => {
    running ??= check().finally(() => {
      running = undefined;
    });
    return running;
  };
}

async function stillHolds(result: IgnoreResult): Promise<boolean> {
  return !("path" in result) || (await exists(result.path));
}
