import type { PathLike } from "node:fs";
import { rename } from "node:fs/promises";
import { setTimeout } from "node:timers/promises";
import { hasCode } from "./errors.js";

const WAITS_MS = [10, 20, 50, 100, 200, 400, 800, 1600];

/** `rename`, but Windows refuses while an editor, an indexer or a virus scanner has either file open, so there it waits. */
export async function renamePatiently(from: PathLike, to: PathLike): Promise<void> {
  for (const wait of process.platform === "win32" ? WAITS_MS : []) {
    try {
      return await rename(from, to);
    } catch (error) {
      if (!hasCode(error, "EPERM", "EACCES", "EBUSY")) throw error;
      await setTimeout(wait);
    }
  }
  return rename(from, to);
}
