import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onCleanUp } from "./clean-up.js";

/** File contents by relative path. */
export type Files = Record<string, string | Uint8Array>;

/** The canonical temp folder. Git does not look for a repository in it or above it during tests. */
export const TEMP_ROOT: string = realpathSync(tmpdir());

/** Makes an empty folder that is removed at clean-up, and returns its canonical path. */
export function tmpWorkspace(prefix = "handrail"): string {
  const dir = mkdtempSync(join(TEMP_ROOT, `${prefix}-`));
  onCleanUp(() => rm(dir, { recursive: true, force: true, maxRetries: 5 }));
  return dir;
}

/** Writes files below `dir`, with their folders. */
export function writeFiles(dir: string, files: Files): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), content);
  }
}
