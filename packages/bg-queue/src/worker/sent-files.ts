import { mkdir, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { SentFile } from "../job.js";

/** Runs `action` with the included files in the worktree. They go before it is saved, whatever this machine ignores. */
export async function withSentFiles<T>(top: string, files: SentFile[], action: () => T): Promise<Awaited<T>> {
  try {
    for (const { path, base64, executable } of files) {
      await mkdir(dirname(join(top, path)), { recursive: true });
      await writeFile(join(top, path), base64, { encoding: "base64", mode: executable ? 0o700 : 0o600 });
    }
    return await action();
  } finally {
    for (const { path } of files) await rm(join(top, path), { force: true, recursive: true });
  }
}
