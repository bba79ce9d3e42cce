import { createHash } from "node:crypto";
import { readFile, rm } from "node:fs/promises";
import { hasCode, stateFolder } from "@handrail/basics";
import { writeFileAtomic } from "@handrail/durable-file";

/**
 * Taking our hooks out cannot tell a `"hooks": {}` or an empty file of the user's from one that we made.
 * For such settings alone, `install` keeps the original text.
 */
interface Original {
  version: typeof VERSION;
  /** What taking our hooks out gives while the user has changed nothing else. */
  stripped: string | null;
  text: string | null;
}

const VERSION = 1;

/** The text from before `install`, if the file is still as that left it; otherwise `stripped`. */
export async function recallOriginal(settingsPath: string, stripped: string | null): Promise<string | null> {
  const path = pathFor(settingsPath);
  let original: Original | null;
  try {
    original = JSON.parse(await readFile(path, "utf8")) as Original | null;
  } catch (cause) {
    if (hasCode(cause, "ENOENT", "ENOTDIR")) return stripped;
    throw new Error(`Could not read ${path}. Delete it and try again.`, { cause });
  }
  if (original?.version !== VERSION) throw new Error(`${path} is from a newer Handrail. Update this one.`);
  return original.stripped === stripped ? original.text : stripped;
}

/** Keeps `text` if taking the hooks out again would give something else, and otherwise keeps nothing. */
export function keepOriginal(
  settingsPath: string,
  text: string | null,
  stripped: string | null,
): Promise<void> {
  if (text === stripped) return forgetOriginal(settingsPath);
  const original: Original = { version: VERSION, stripped, text };
  return writeFileAtomic(pathFor(settingsPath), JSON.stringify(original), { mode: 0o600 });
}

/** Drops what was kept for a settings file. */
export function forgetOriginal(settingsPath: string): Promise<void> {
  return rm(pathFor(settingsPath), { force: true });
}

function pathFor(settingsPath: string): string {
  return stateFolder("cli", "installs", `${createHash("sha256").update(settingsPath).digest("hex")}.json`);
}
