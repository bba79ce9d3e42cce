import { rename, writeFile } from "node:fs/promises";
import { writeFileAtomic } from "@handrail/durable-file";
import { readText } from "../checkout/files.js";
import { CommitGuardError } from "../error.js";

const VERSION = 1;

/** The kinds of file in the state folder. */
type Format = "record" | "steps" | "cache" | "journal";

/** Reads a state file, if it exists. A newer, foreign or damaged one is refused and left as it is. */
export async function readJson<T>(file: string, format: Format): Promise<T | undefined> {
  const text = await readText(file);
  if (text === undefined) return undefined;
  let stored: { version?: unknown; format?: unknown; data?: T } | null;
  try {
    stored = JSON.parse(text);
  } catch (cause) {
    throw new CommitGuardError("STATE_UNREADABLE", `${file} is damaged. Move it away to go on without it.`, {
      cause,
    });
  }
  if (stored?.version === VERSION && stored.format === `commit-guard/${format}` && stored.data)
    return stored.data;
  const message =
    Number(stored?.version) > VERSION
      ? `${file} was written by a newer commit-guard (format ${stored?.version}). Upgrade to use it.`
      : `${file} is not commit-guard's ${format} file. Move it away to go on without it.`;
  throw new CommitGuardError("STATE_UNREADABLE", message);
}

/** Replaces a state file all at once. The caller holds the state lock. */
export async function writeJson(file: string, format: Format, data: object): Promise<void> {
  const text = `${JSON.stringify({ version: VERSION, format: `commit-guard/${format}`, data })}\n`;
  if (format === "journal") return writeFileAtomic(file, text, { mode: 0o600 });
  // Each step writes several of these. With one writer and no sync, a fixed name saves most of the system calls.
  await writeFile(`${file}.new`, text, { mode: 0o600 });
  await rename(`${file}.new`, file);
}
